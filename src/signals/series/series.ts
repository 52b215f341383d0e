import type { Cell } from '../../frame/column';
import type { Duration, TimeScale } from '../../frame/time-scale';

/** Signals that were read together: row `i` of each was taken at `time[i]`. */
export interface Track {
  readonly time: Float64Array;
  /** `NaN` is a gap. */
  readonly values: readonly Float64Array[];
}

/** One device's signals, paired by time and in time order. */
export interface Series extends Track, TimeScale {
  readonly group: Cell;
  readonly names: readonly string[];
  /** The time between samples, in the units of `time`; `NaN` unless they are on a grid. */
  readonly step: number;
}

/** `'linear'` (or `true`) subtracts the least-squares line over time. `'difference'` takes each step's change. */
export type Detrend = boolean | 'linear' | 'difference';

export interface Alignment {
  /** Means over buckets of this length. */
  readonly every?: Duration;
  /** Without `every`: put the readings on a grid at their own rate, so that a gap keeps its place. */
  readonly grid?: boolean;
  readonly detrend?: Detrend;
  /** Leave out rows that have no time. They are otherwise kept, last, when nothing above needs their time. */
  readonly timed?: boolean;
}
