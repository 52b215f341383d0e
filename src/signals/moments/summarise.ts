import type { Track } from '../series/series';
import { Accumulator, type Axis, type Shape } from './accumulator';
import type { Summary } from './summary';

/** Runs `read` on the summary of signals that are in memory. Too few times for a sketch give way to the rows. */
export function summarise<Result>(
  track: Track,
  pairs: Omit<Shape, 'signals'>,
  axis: Axis,
  read: (summary: Summary) => Result,
): Result {
  const accumulator = new Accumulator({ ...pairs, signals: track.values.length }, axis);
  const group = accumulator.newGroup();
  accumulator.add(track.values, track.time, group);
  if (axis === 'time' && accumulator.summary(group).hasTooFewTimes) {
    accumulator.restart(group, 'rows');
    accumulator.add(track.values, null, group);
  }
  const result = read(accumulator.summary(group));
  accumulator.release();
  return result;
}
