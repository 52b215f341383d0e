import type { Track } from '../series/series';
import { Accumulator, type Axis, type Shape } from './accumulator';
import type { Summary } from './summary';

/** Runs `read` on the moments and the sketch of signals that are in memory. */
export function summarise<Result>(
  { time, values }: Track,
  pairs: Omit<Shape, 'signals'>,
  read: (summary: Summary) => Result,
): Result {
  function attempt(axis: Axis): Result {
    const accumulator = new Accumulator({ ...pairs, signals: values.length }, axis);
    const group = accumulator.newGroup();
    accumulator.add(values, time, group);
    const summary = accumulator.summary(group);
    if (axis === 'time' && summary.hasTooFewTimes) return attempt('rows');
    const result = read(summary);
    accumulator.release();
    return result;
  }
  return attempt('time');
}
