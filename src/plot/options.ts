import type { Column } from '../frame/column';
import type { Frame } from '../frame/frame';
import type { FrameSource } from '../frame/frame-source';
import type { KeyVal } from '../frame/keyval';

/** A frame or whatever makes one, a batch of pairs, or a single list of values. */
export type PlotData = Frame | KeyVal | FrameSource | Column | ArrayLike<number | null>;

export interface PlotOptions {
  readonly title?: string;
}

export interface ReadingsOptions extends PlotOptions {
  /** With `false`, a logger's code for a missing reading, such as -9999, is drawn like any other value. */
  readonly sentinels?: boolean;
}

export interface BarOptions extends PlotOptions {
  /** The columns that name the bars. By default, the first. */
  readonly x?: string | readonly string[];
  /** By default, the first numeric column that is not `x`. */
  readonly y?: string;
}

export interface ScatterOptions extends ReadingsOptions {
  /** By default, the first numeric column that is not `y`. */
  readonly x?: string;
  /** By default, the first numeric column that is not `x`. */
  readonly y?: string;
  /** Each value of these columns gets a colour. */
  readonly by?: string | readonly string[];
  /** The most points to draw of each series. More are thinned, with peaks and outliers kept. */
  readonly points?: number;
}

export interface LineOptions extends Omit<ScatterOptions, 'x' | 'y' | 'by'> {
  /** Each value of these columns gets a line. By default an evident device column; `[]` draws one line. */
  readonly by?: string | readonly string[];
  /** By default the log's clock, a numeric time or row counter, or else the row number. */
  readonly x?: string;
  /** By default, every numeric column. */
  readonly y?: string | readonly string[];
  /** Gives each `y` a panel and a scale of its own. On by default, unless `y` is named and `by` is not. */
  readonly stacked?: boolean;
}

export interface HistogramOptions extends ReadingsOptions {
  /** By default, the first numeric column. */
  readonly x?: string;
  /** Each value of these columns gets a colour. */
  readonly by?: string | readonly string[];
  /** About this many bins, with round edges. */
  readonly bins?: number;
}

export interface FindingOptions extends PlotOptions {
  /** Which finding, counted from 0. The first by default. */
  readonly row?: number;
}

export interface ReportOptions extends PlotOptions {
  /** How many of the first findings get a plot. 20 by default. */
  readonly plots?: number;
  /** Replaces any file that exists. Without it, only an earlier report is replaced. */
  readonly overwrite?: boolean;
}
