// What a plot shows, free of how it is drawn. `plotly.ts` and `svg/` each draw it, and escape its text.

export type Range = readonly [number, number];

/** Panels that hold the same `Axis` object share that axis, and only the last of them labels it. */
export interface Axis {
  readonly title?: string;
  /** The values are milliseconds since 1970. */
  readonly clock?: boolean;
  /** The values are positions in this list. On a vertical axis it reads from the top. */
  readonly categories?: readonly string[];
  /** The part that is shown at first. By default, all. */
  readonly range?: Range;
  readonly color?: string;
}

export interface Points {
  readonly x: readonly number[];
  readonly y: readonly number[];
}

interface Series extends Points {
  /** Series of one name share an entry in the legend. Without a name there is none. */
  readonly name?: string;
  readonly color: string;
}

/** `x` never falls, and a `NaN` in `y` breaks the line. */
export interface Line extends Series {
  readonly kind: 'line';
  readonly onRightAxis?: boolean;
}

export interface Dots extends Series {
  readonly kind: 'dots';
}

/** Bars that rise from zero; or with `horizontal`, that run from zero to `x` at the position `y`. */
export interface Bars extends Series {
  readonly kind: 'bars';
  readonly width: number;
  readonly horizontal?: boolean;
}

/** A square matrix of correlations, row by row. */
export interface Matrix {
  readonly kind: 'matrix';
  readonly rows: readonly (readonly number[])[];
}

/** A shaded stretch of the horizontal axis, or a vertical line when both ends are equal. */
export interface Band {
  readonly kind: 'band';
  readonly range: Range;
}

export type Mark = Line | Dots | Bars | Matrix | Band;

export interface Panel {
  /** Its share of the drawing area, from the left and from the top. All of it by default. */
  readonly across?: Range;
  readonly down?: Range;
  readonly x: Axis;
  readonly y: Axis;
  readonly rightY?: Axis;
  readonly marks: readonly Mark[];
}

export interface Chart {
  readonly title: string;
  readonly subtitle?: string;
  /** Of the drawing area, in pixels. Without a width, the plot fills the usual one. */
  readonly width?: number;
  readonly height: number;
  readonly panels: readonly Panel[];
}
