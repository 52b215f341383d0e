import { TsmrError } from '../common/errors';
import { badOption } from '../common/options';
import { DAY_MS, formatDuration, HOUR_MS, MINUTE_MS, SECOND_MS, WEEK_MS } from '../common/units';
import { formatNumber, formatTime } from './cell-text';
import { Column } from './column';

/**
 * A length of time, such as `'500ms'`, `'30s'`, `'10m'`, `'1h30m'`, `'1d'` or `'2w'`. A number counts seconds, or the
 * units of a numeric time column.
 */
export type Duration = string | number;

/** What the numbers on a time axis mean. */
export interface TimeScale {
  /** Whether they are the milliseconds of a time column, and not plain numbers. */
  readonly clock: boolean;
  /** The milliseconds in one unit; `NaN` for a counter, whose unit nobody has stated. */
  readonly unitMs: number;
}

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|millis|milliseconds?)$/, 1],
  [/^([sS]|secs?|seconds?)$/, SECOND_MS],
  [/^(m|mins?|minutes?)$/, MINUTE_MS],
  [/^([hH]|hrs?|hours?)$/, HOUR_MS],
  [/^([dD]|days?)$/, DAY_MS],
  [/^([wW]|weeks?)$/, WEEK_MS],
];
const TERM = /(\d+\.?\d*|\.\d+)\s*([a-z]+)\s*/gi;

// Counted in seconds, milliseconds, microseconds or nanoseconds, these years fall in ranges that do not meet.
const EPOCH_FROM = Date.UTC(1990, 0);
const EPOCH_TO = Date.UTC(2100, 0);

/** `sample` is any one time. Numbers that only make sense as a count since 1970 get that count's unit. */
export function timeScale(clock: boolean, sample: number): TimeScale {
  const isRecent = (unit: number): boolean => sample * unit >= EPOCH_FROM && sample * unit < EPOCH_TO;
  return { clock, unitMs: clock ? 1 : ([1000, 1, 1e-3, 1e-6].find(isRecent) ?? NaN) };
}

function milliseconds(text: string): number {
  let total = 0;
  const rest = text.trim().replace(TERM, (_, amount: string, unit: string) => {
    total += Number(amount) * (UNITS.find(([pattern]) => pattern.test(unit))?.[1] ?? NaN);
    return '';
  });
  return rest === '' ? total : NaN;
}

/** Passes an option that was left out. */
export function checkDuration(name: string, value: Duration | undefined): void {
  const size = typeof value === 'string' ? Number(value) || milliseconds(value) : value;
  if (value === undefined || (Number.isFinite(size) && Number(size) > 0)) return;
  throw badOption(name, value, "a length of time above zero, such as '30s', '10m', '1h' or '1d', or a number");
}

/** The option's value in the units of the axis. */
export function spanOf(name: string, value: Duration, scale: TimeScale): number {
  checkDuration(name, value ?? NaN);
  if (!Number.isNaN(Number(value))) return Number(value) * (scale.clock ? 1000 : 1);
  if (!Number.isNaN(scale.unitMs)) return milliseconds(String(value)) / scale.unitMs;
  throw new TsmrError(
    'BAD_ARGUMENT',
    `\`${name}\` is '${value}', but the rows are timed by plain numbers of no known unit. ` +
      'Give it as a number in their units, or name a column of dates with `time`.',
  );
}

/** A span as results give it: in seconds, or in the units of a numeric time column. */
export function reportedSpan(span: number, scale: TimeScale): number {
  return scale.clock ? span / 1000 : span;
}

export function spanText(span: number, scale: TimeScale): string {
  return Number.isNaN(scale.unitMs) ? formatNumber(span) : formatDuration(span * scale.unitMs);
}

export function momentText(time: number, scale: TimeScale): string {
  return scale.clock ? formatTime(time) : formatNumber(time);
}

export function timeColumn(values: Float64Array, scale: TimeScale): Column {
  return Column.of({ type: scale.clock ? 'time' : 'number', values });
}
