import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { extent } from 'd3-array';
import { escapeHtml } from '../common/html';
import type { Chart } from './chart';
import { layOut } from './layout';
import { type PlotlyFigure, plotlyFigure } from './plotly';
import { FONT, label } from './style';

/** Plotly's typed-array form. A notebook would store a plain list at a line for each number. */
function packed(values: readonly number[]): object {
  const [least = 0, most = 0] = extent(values);
  const size = Math.max(-least, most);
  // Seven digits will do unless the values are large beside their spread, or outside the range of a float.
  const single = size < 1e7 && size > 1e-30 && size < 100 * (most - least);
  const array = single ? Float32Array.from(values) : Float64Array.from(values);
  return { dtype: single ? 'f4' : 'f8', bdata: Buffer.from(array.buffer).toString('base64') };
}

export const packedFigure = (chart: Chart): PlotlyFigure => plotlyFigure(chart, packed);

/**
 * Runs in the browser. In Jupyter it fetches Plotly from the kernel's own folder, once for each page. Wherever there
 * is no Plotly to be had, the picture stays.
 */
const GO_LIVE = `(id, figure) => {
  const settings = document.getElementById('jupyter-config-data');
  window.tsmrPlotly ??= new Promise((resolve) => {
    if (!settings) return resolve(window.Plotly);
    const src = JSON.parse(settings.textContent).baseUrl + 'kernelspecs/tsmr/plotly.min.js';
    const script = Object.assign(document.createElement('script'), { src, onload: () => resolve(window.Plotly) });
    document.head.append(script);
  });
  const holder = document.currentScript?.previousElementSibling ?? document.getElementById(id);
  window.tsmrPlotly.then((Plotly) => {
    if (!Plotly || !holder) return;
    const live = document.createElement('div');
    const observer = new ResizeObserver(() => {
      if (holder.clientWidth === 0) return;
      if (live.isConnected) return void Plotly.Plots.resize(live);
      holder.replaceChildren(live);
      Plotly.newPlot(live, figure);
    });
    observer.observe(holder);
  });
}`.replace(/\n\s*/g, ' ');

/** The picture, and a script that swaps it for the live plot. */
export function plotHtml(chart: Chart, svg: string, figure: PlotlyFigure): string {
  const id = `tsmr-${randomUUID()}`;
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
  const picture = `<img src="${source}" alt="${escapeHtml(label(chart.title, 200))}" style="max-width:100%">`;
  const json = JSON.stringify(figure).replaceAll('<', '\\u003c');
  const holder = `<div id="${id}" class="tsmr-plot mathjax_ignore" style="max-width:${layOut(chart).width}px">${picture}</div>`;
  return `${holder}<script>(${GO_LIVE})("${id}", ${json})</script>`;
}

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";
const PAGE_STYLE = `:root { color-scheme: light dark }
body { font: 14px/1.5 ${FONT}; max-width: 918px; margin: 32px auto; padding: 0 16px;
  background: light-dark(#fff, #14171c); color: light-dark(#222933, #d5dae1) }
h1 { font-size: 24px; margin-bottom: 4px }
h2 { font-size: 17px; margin-top: 32px }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
summary { cursor: pointer; margin: 8px 0 }
th, td { padding: 4px 8px; border-bottom: 1px solid #808a9930 }
.tsmr-plot { margin: 20px 0; padding: 8px; border: 1px solid #808a9940; border-radius: 8px }`;

/** A page that needs no other file, and is barred from the network. `body` and `head` are markup already. */
export function pageHtml(title: string, body: string, head = ''): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">${head}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapeHtml(label(title, 200))}</title>
<style>${PAGE_STYLE}</style>
<script>${readFileSync(require.resolve('plotly.js-dist-min'), 'utf8')}</script>
</head>
<body>
${body}
</body>
</html>
`;
}
