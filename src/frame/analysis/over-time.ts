// What `resample` and `rolling` make of their options.
import { TsmrError } from '../../common/errors';
import { checkChoice, checkOptionNames } from '../../common/options';
import { formatCount } from '../../common/units';
import type { Frame } from '../frame';
import { rowTimes, timeColumnsOf } from '../row-times';
import { type TimeScale, timeScale } from '../time-scale';
import { rowsFlagged } from './flags';
import { quantilesOf } from './quantiles';
import { totalsOf } from './statistics';
import { WINDOW_STATISTICS, type WindowStatistic } from './window-statistics';

export interface OverTimeOptions {
  /** The column that times the rows, or a date and a time of day. By default, the first column of dates. */
  readonly time?: string | readonly string[];
  /** The columns that tell devices apart, so that no window mixes them. */
  readonly by?: string | readonly string[];
  /** `'mean'` by default. */
  readonly statistic?: WindowStatistic;
}

/** @internal */
export interface Timing {
  readonly name: string;
  /** Each row's time. */
  readonly times: Float64Array;
  /** The rows that have a time; `null` when all do. */
  readonly timed: Int32Array | null;
  readonly scale: TimeScale;
}

/** @internal */
export interface Layout {
  readonly timing: Timing | null;
  readonly by: readonly string[];
  readonly signals: readonly string[];
  readonly statistic: WindowStatistic;
  readonly notes: readonly string[];
}

function timingOf(frame: Frame, columns: readonly string[]): Timing {
  const [name] = columns;
  const times = rowTimes(frame, columns);
  const totals = totalsOf(times);
  const areAllTimed = totals.count === times.length && Number.isFinite(totals.max - totals.min);
  const isClock = frame.col(name).type === 'time';
  return {
    name,
    times,
    timed: areAllTimed
      ? null
      : rowsFlagged(
          Int8Array.from(times, (time) => Number(Number.isFinite(time))),
          1,
        ),
    scale: timeScale(isClock, isClock ? 0 : quantilesOf(times, [0.5], totals)[0]),
  };
}

/** @internal */
export function layoutOf(caller: string, frame: Frame, options: OverTimeOptions, needsTime: boolean): Layout {
  checkOptionNames(caller, options, ['time', 'by', 'statistic']);
  checkChoice('statistic', options.statistic, Object.keys(WINDOW_STATISTICS));
  const timeColumns = timeColumnsOf(frame, options.time);
  if (timeColumns.length === 0 && needsTime) {
    throw new TsmrError('BAD_ARGUMENT', `${caller} found no column of dates. Name the time column with \`time\`.`);
  }
  const timing = timeColumns.length > 0 ? timingOf(frame, timeColumns) : null;
  const by = [options.by ?? []].flat();
  const isSignal = (name: string): boolean => ['number', 'boolean'].includes(frame.col(name).type);
  const untimed = frame.numRows - (timing?.timed?.length ?? frame.numRows);
  return {
    timing,
    by,
    signals: frame.columns.filter((name) => name !== timing?.name && !by.includes(name) && isSignal(name)),
    statistic: options.statistic ?? 'mean',
    notes: untimed > 0 ? [`Rows with no time are in no window: ${formatCount(untimed)}.`] : [],
  };
}
