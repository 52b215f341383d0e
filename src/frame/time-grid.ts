import { TsmrError } from '../common/errors';
import { DAY_MS, formatCount, WEEK_MS } from '../common/units';
import { momentText, spanText, type TimeScale } from './time-scale';

/** Equally spaced slots: slot `i` has the time `start + i * step`. */
export interface Grid {
  readonly start: number;
  readonly step: number;
  readonly length: number;
}

/** A grid may always hold this many values, and beyond that this many for each one read. */
const FREE_CELLS = 20_000_000;
const CELLS_PER_READING = 16;

const FIRST_MONDAY_MS = 4 * DAY_MS;

/** Refuses a grid that would be nearly all gaps and too large to hold, before anything is allocated. */
export function checkGridSize(grid: Grid, signals: number, readings: number, scale: TimeScale): void {
  if (grid.length * signals <= Math.max(FREE_CELLS, CELLS_PER_READING * readings)) return;
  const [from, to] = [0, grid.length - 1].map((slot) => momentText(grid.start + slot * grid.step, scale));
  throw new TsmrError(
    'LIMIT',
    `Steps of ${spanText(grid.step, scale)} from ${from} to ${to} make ${formatCount(grid.length)} samples a signal, ` +
      `for ${formatCount(readings)} readings in all. Take longer steps with \`every\`, or drop rows with a stray time.`,
  );
}

/** The buckets that cover `first` to `last`. They start on the clock, in UTC, and weeks on a Monday. */
export function clockGrid(first: number, last: number, step: number, scale: TimeScale): Grid {
  const origin = (step * scale.unitMs) % WEEK_MS === 0 ? FIRST_MONDAY_MS / scale.unitMs : 0;
  const start = origin + bucketOf(first, origin, step) * step;
  return { start, step, length: bucketOf(last, start, step) + 1 };
}

/** The allowance for rounding keeps 0.3 out of the bucket from 0.2 to 0.3. */
export function bucketOf(time: number, start: number, step: number): number {
  return Math.floor((time - start + (Math.abs(time) + Math.abs(start)) * 2 * Number.EPSILON) / step);
}

/** The slot of each time, where slot 0 takes the times from `start` up to `start + step`. */
export function slotsOf(time: Float64Array, start: number, step: number): Int32Array {
  const slots = new Int32Array(time.length);
  for (let row = 0; row < time.length; row++) slots[row] = bucketOf(time[row], start, step);
  return slots;
}

export function gridTimes({ start, step, length }: Grid): Float64Array {
  const time = new Float64Array(length);
  for (let slot = 0; slot < length; slot++) time[slot] = start + slot * step;
  return time;
}

/** The mean of the readings in each slot, and `NaN` in a slot that has none. `slots` never falls. */
export function slotMeans(values: Float64Array, slots: Int32Array, length: number): Float64Array {
  const means = new Float64Array(length).fill(NaN);
  for (let row = 0; row < values.length;) {
    const slot = slots[row];
    const first = values[row++];
    if (Number.isNaN(first)) continue;
    // Summed as distances from the first, or rounding would make a flat signal vary with the size of its buckets.
    let distance = 0;
    let count = 1;
    for (; row < values.length && slots[row] === slot; row++) {
      if (Number.isNaN(values[row])) continue;
      distance += values[row] - first;
      count++;
    }
    means[slot] = first + distance / count;
  }
  return means;
}
