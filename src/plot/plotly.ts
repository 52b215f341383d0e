import { escapeHtml } from '../common/html';
import { formatTime } from '../frame/cell-text';
import type { Axis, Band, Bars, Chart, Dots, Line, Matrix, Panel } from './chart';
import { labelsX, layOut } from './layout';
import * as style from './style';

/** What `Plotly.newPlot` takes. */
export interface PlotlyFigure {
  // biome-ignore lint/suspicious/noExplicitAny: Plotly's schema is open, and users reach into it
  readonly data: Record<string, any>[];
  // biome-ignore lint/suspicious/noExplicitAny: as above
  readonly layout: Record<string, any>;
  readonly config: Record<string, unknown>;
}

type Encode = (values: readonly number[]) => unknown;

const CONFIG = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ['select2d', 'lasso2d'],
};
const TRANSPARENT = 'rgba(0,0,0,0)';

/** Plotly renders tags and links in its text, and TeX between dollar signs. After that it decodes entities, but not `&quot;`. */
const plain = (text: string, longest?: number): string =>
  escapeHtml(style.label(text, longest)).replaceAll('$', '&#36;').replaceAll('&quot;', '&#34;');

/** Zero-width spaces keep apart the names that are equal once shortened, and keep `__proto__` a name. */
function categoryNames({ categories = [] }: Axis): string[] {
  const used = new Set<string>();
  return categories.map((category) => {
    let name = `${plain(category)}\u200b`;
    while (used.has(name)) name += '\u200b';
    used.add(name);
    return name;
  });
}

/** Times go as text, because Plotly would show a number in the viewer's time zone. */
const position = (axis: Axis, value: number): number | string => (axis.clock ? formatTime(value) : value);

function coordinates(letter: 'x' | 'y', axis: Axis, values: readonly number[], encode: Encode): object {
  if (axis.categories) return { [letter]: categoryNames(axis).filter((_, index) => values.includes(index)) };
  if (!axis.clock) return { [letter]: encode(values) };
  return { [letter]: values.map((value) => (Number.isNaN(value) ? null : formatTime(value).replace(/:00$/, ''))) };
}

function seriesTrace(mark: Line | Dots | Bars): object {
  const { color } = mark;
  if (mark.kind === 'bars') {
    const marker = { color, opacity: style.OPACITY.bars };
    return { type: 'bar', orientation: mark.horizontal ? 'h' : 'v', width: 0.94 * mark.width, marker };
  }
  const marker = { color, size: style.DOT_SIZE, opacity: mark.x.length > style.FEW_READINGS ? style.OPACITY.dots : 1 };
  if (mark.kind === 'dots') return { type: 'scatter', mode: 'markers', marker };
  const mode = mark.x.length > style.FEW_READINGS ? 'lines' : 'lines+markers';
  return { type: 'scatter', mode, marker, line: { color, width: style.LINE_WIDTH } };
}

function matrixTrace({ rows }: Matrix, { x, y }: Panel): object {
  return {
    type: 'heatmap',
    x: categoryNames(x),
    y: categoryNames(y),
    z: rows.map((row) => row.map((r) => (Number.isNaN(r) ? null : Number(r.toFixed(3))))),
    zmin: -1,
    zmax: 1,
    colorscale: [-1, 0, 1].map((r) => [(r + 1) / 2, style.correlationColor(r)]),
    colorbar: { thickness: 12, outlinewidth: 0, dtick: 0.5 },
    ...(rows.length <= 60 && { xgap: 1, ygap: 1 }),
    hoverongaps: false,
    hovertemplate: '%{y}<br>%{x}<br>r = %{z}<extra></extra>',
  };
}

function matrixValues({ rows }: Matrix): object[] {
  if (rows.length > style.FEW_NAMES) return [];
  const written = (r: number, x: number, y: number): object[] =>
    Number.isNaN(r)
      ? []
      : [
          {
            x,
            y,
            text: style.cellValue(r),
            showarrow: false,
            font: { size: style.FONT_SIZE.ticks, color: style.cellInk(r) },
          },
        ];
  return rows.flatMap((row, y) => row.flatMap((r, x) => written(r, x, y)));
}

function bandShape({ range }: Band, x: Axis, id: string): object {
  const [x0, x1] = range.map((value) => position(x, value));
  const place = { xref: `x${id}`, yref: `y${id} domain`, x0, x1, y0: 0, y1: 1 };
  if (x0 === x1) return { ...place, type: 'line', line: { color: style.ALERT, width: 1.5, dash: 'dash' } };
  return {
    ...place,
    type: 'rect',
    fillcolor: style.ALERT,
    opacity: style.OPACITY.band,
    line: { width: 0 },
    layer: 'below',
  };
}

function axisLayout(axis: Axis, vertical: boolean, labelled: boolean, room?: number): object {
  const { title, clock, categories, range, color = style.INK } = axis;
  return {
    type: categories ? 'category' : clock ? 'date' : 'linear',
    ...(categories && { categoryorder: 'array', categoryarray: categoryNames(axis) }),
    ...(categories && (vertical ? { autorange: 'reversed' } : { tickangle: -45 })),
    ...(range && { range: range.map((value) => position(axis, value)) }),
    ...(title &&
      labelled && { title: { text: plain(title, room), standoff: 8, font: { size: style.FONT_SIZE.text, color } } }),
    showticklabels: labelled,
    ticks: '',
    tickfont: { size: style.FONT_SIZE.ticks, color },
    exponentformat: 'e',
    minexponent: 6,
    showgrid: !categories,
    gridcolor: style.GRID,
    zeroline: false,
  };
}

/** `encode` gives the form that long lists of numbers take. */
export function plotlyFigure(chart: Chart, encode: Encode): PlotlyFigure {
  const { height, left, right, top, bottom, legend } = layOut(chart);
  const layout: PlotlyFigure['layout'] = {
    height,
    margin: { l: left, r: right, t: top, b: bottom, pad: 4 },
    title: {
      text: plain(chart.title, 100),
      font: { size: style.FONT_SIZE.title, weight: 600 },
      subtitle: { text: plain(chart.subtitle ?? '', 150), font: { size: style.FONT_SIZE.text, color: style.INK } },
      ...{ xref: 'container', x: 0.012, xanchor: 'left', yref: 'container', y: 1 - 23 / height, yanchor: 'bottom' },
    },
    font: { family: style.FONT, size: style.FONT_SIZE.text, color: style.INK },
    paper_bgcolor: TRANSPARENT,
    plot_bgcolor: TRANSPARENT,
    modebar: { bgcolor: TRANSPARENT, color: style.INK, activecolor: style.colorAt(0) },
    showlegend: legend.length > 0,
    legend: { orientation: 'h', x: 0, y: 1, yanchor: 'bottom', itemsizing: 'constant', tracegroupgap: 0 },
    hovermode: 'closest',
    hoverlabel: { namelength: -1 },
    barmode: 'overlay',
    shapes: [],
  };
  const data: object[] = [];
  const idOf = (index: number): string => (index === 0 ? '' : String(index + 1));
  const listed = new Set<string | undefined>([undefined]);

  chart.panels.forEach((panel, index) => {
    const { x, y, rightY, across = [0, 1], down = [0, 1] } = panel;
    const [id, rightId] = [idOf(index), idOf(chart.panels.length + index)];
    const room = style.titleRoom((down[1] - down[0]) * chart.height);
    const leader = chart.panels.findIndex((other) => other.x === x);
    const matches = leader < index && { matches: `x${idOf(leader)}` };
    layout[`xaxis${id}`] = {
      ...axisLayout(x, false, labelsX(chart, panel)),
      domain: across,
      anchor: `y${id}`,
      ...matches,
    };
    layout[`yaxis${id}`] = {
      ...axisLayout(y, true, true, room),
      domain: [Math.max(0, 1 - down[1]), 1 - down[0]],
      anchor: `x${id}`,
    };
    if (rightY) {
      const place = { overlaying: `y${id}`, anchor: `x${id}`, side: 'right', showgrid: false, tickmode: 'auto' };
      layout[`yaxis${rightId}`] = { ...axisLayout(rightY, true, true, room), ...place };
    }
    for (const mark of panel.marks) {
      if (mark.kind === 'band') layout.shapes.push(bandShape(mark, x, id));
      else if (mark.kind === 'matrix') {
        data.push(matrixTrace(mark, panel));
        layout.annotations = matrixValues(mark);
      } else {
        data.push({
          ...seriesTrace(mark),
          ...coordinates('x', x, mark.x, encode),
          ...coordinates('y', y, mark.y, encode),
          xaxis: `x${id}`,
          yaxis: `y${'onRightAxis' in mark && mark.onRightAxis ? rightId : id}`,
          name: plain(mark.name ?? ''),
          legendgroup: `(${plain(mark.name ?? '', Infinity)})`,
          showlegend: !listed.has(mark.name),
        });
        listed.add(mark.name);
      }
    }
  });
  return { data, layout, config: CONFIG };
}
