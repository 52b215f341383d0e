import type { Frame } from '../frame/frame';
import type { Chart } from './chart';
import type {
  BarOptions,
  FindingOptions,
  HistogramOptions,
  LineOptions,
  PlotData,
  ReadingsOptions,
  ReportOptions,
  ScatterOptions,
} from './options';
import type { PlotlyFigure } from './plotly';

/** A figure. As the last value of a notebook cell, it shows itself. */
export interface Plot {
  /** The `data`, `layout` and `config` that `Plotly.newPlot` takes. */
  toPlotly(): PlotlyFigure;
  /** A static picture. */
  toSvg(): string;
  /** A live page that needs no other file and no network. */
  toHtml(): string;
  /** Writes an `.html` or `.svg` file, and resolves to its full path. */
  save(path: string, options?: { readonly overwrite?: boolean }): Promise<string>;
}

export interface Plotter {
  /** The plot that suits the data: the first of some findings with its readings, bars for a tally, or else lines over time. */
  (data: PlotData, options?: LineOptions & FindingOptions): Promise<Plot>;
  /**
   * Signals over time. Long ones are thinned with their peaks kept.
   * @example plot.line(log, { y: 'temperature', by: 'device' })
   */
  line(data: PlotData, options?: LineOptions): Plot;
  /** One column against another. Many points are thinned with the outliers kept. */
  scatter(data: PlotData, options?: ScatterOptions): Plot;
  /** How often the values of a column occur. */
  histogram(data: PlotData, options?: HistogramOptions): Plot;
  /** A bar for each row, such as a count by group. */
  bar(data: PlotData, options?: BarOptions): Plot;
  /** Correlations as colours, from a correlation matrix, from findings of one group, or from a frame of readings. */
  heatmap(data: PlotData, options?: ReadingsOptions): Plot;
  /**
   * One finding with the readings behind it, which are read from the input again.
   * @example await plot.finding(await findCorrelations('logs'), { row: 2 })
   */
  finding(findings: Frame, options?: FindingOptions): Promise<Plot>;
  /** Writes one self-contained page of findings with their plots, and resolves to its full path. */
  report(findings: Frame, path: string, options?: ReportOptions): Promise<string>;
}

const draw = (): typeof import('./draw') => require('./draw');
const drawn = (chart: Chart): Plot => new (draw().DrawnPlot)(chart);

async function suitable(data: PlotData, options: LineOptions & FindingOptions = {}): Promise<Plot> {
  return drawn(await draw().suitableChart(draw().frameOf(data), options));
}

const kinds: Pick<Plotter, keyof Plotter> = {
  line: (data, options = {}) => drawn(draw().lineChart(draw().frameOf(data), options)),
  scatter: (data, options = {}) => drawn(draw().scatterChart(draw().frameOf(data), options)),
  histogram: (data, options = {}) => drawn(draw().histogramChart(draw().frameOf(data), options)),
  bar: (data, options = {}) => drawn(draw().barChart(draw().frameOf(data), options)),
  heatmap: (data, options = {}) => drawn(draw().heatmapChart(draw().frameOf(data), options)),
  finding: async (findings, options = {}) => drawn(await draw().findingChart(findings, options)),
  report: (findings, path, options) =>
    (require('./report') as typeof import('./report')).writeReport(findings, path, options),
};

/** Charts of frames and findings: live in a notebook, with a static picture for everywhere else. */
export const plot: Plotter = Object.assign(suitable, kinds);
