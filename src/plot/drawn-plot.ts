import { inspect } from 'node:util';
import { badOption, checkOptionNames } from '../common/options';
import { printable } from '../common/printable';
import { writeFile } from '../storage/dfs/bytes';
import { resolvePath } from '../storage/paths';
import type { Chart } from './chart';
import { packedFigure, pageHtml, plotHtml } from './html';
import type { Plot } from './plot';
import { type PlotlyFigure, plotlyFigure } from './plotly';
import { drawSvg } from './svg/svg';

export class DrawnPlot implements Plot {
  constructor(private readonly chart: Chart) {
    if (typeof chart.title !== 'string') throw badOption('title', chart.title, 'a string');
  }

  toPlotly(): PlotlyFigure {
    return plotlyFigure(this.chart, (values) => values.map((value) => (Number.isNaN(value) ? null : value)));
  }

  toSvg(): string {
    return drawSvg(this.chart);
  }

  toHtml(): string {
    return pageHtml(this.chart.title, this.toHtmlFragment());
  }

  toHtmlFragment(): string {
    return plotHtml(this.chart, this.toSvg(), packedFigure(this.chart));
  }

  async save(path: string, options: { readonly overwrite?: boolean } = {}): Promise<string> {
    checkOptionNames('save', options, ['overwrite']);
    if (!/\.(html?|svg)$/i.test(path)) throw badOption('path', path, 'a name that ends in .html or .svg');
    const file = resolvePath(path);
    await writeFile(file, [Buffer.from(/\.svg$/i.test(path) ? this.toSvg() : this.toHtml())], options);
    return file;
  }

  [inspect.custom](): string {
    const { title, subtitle } = this.chart;
    return printable(`Plot: ${title}${subtitle ? ` (${subtitle})` : ''}`);
  }

  [Symbol.for('Jupyter.display')](): Record<string, unknown> {
    const svg = this.toSvg();
    const figure = packedFigure(this.chart);
    return {
      'text/html': plotHtml(this.chart, svg, figure),
      'image/svg+xml': svg,
      'application/vnd.plotly.v1+json': figure,
      'text/plain': inspect(this),
    };
  }
}
