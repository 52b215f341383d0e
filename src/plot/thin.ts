import { median } from 'd3-array';
import { mixBits } from '../frame/hash';
import type { Points, Range } from './chart';

/** A line breaks where its readings are this many times further apart than usual. */
const GAP_STEPS = 6;

/** Not missing, and not so large that the width of its axis could overflow. */
export const isDrawable = (value: number): boolean => Math.abs(value) < 1e300;

/** Of the rows in which both values can be drawn: the range of `x`, and their number. */
export function extentOf(x: Float64Array, y: Float64Array = x): { range: Range; count: number } {
  let least = Infinity;
  let most = -Infinity;
  let count = 0;
  for (let row = 0; row < x.length; row++) {
    if (!isDrawable(x[row]) || !isDrawable(y[row])) continue;
    if (x[row] < least) least = x[row];
    if (x[row] > most) most = x[row];
    count++;
  }
  return { range: [least, most], count };
}

/** Gives each value of the range its bucket. */
function bucketing([least, most]: Range, buckets: number): (value: number) => number {
  const scale = most > least ? buckets / (most - least) : 0;
  return (value) => Math.min(buckets - 1, ((value - least) * scale) | 0);
}

function drawableRows(x: Float64Array, y: Float64Array): number[] {
  const rows: number[] = [];
  for (let row = 0; row < x.length; row++) if (isDrawable(x[row]) && isDrawable(y[row])) rows.push(row);
  return rows;
}

/** The lowest and the highest reading in each stretch of `x`, which need not be in order. */
function peakRows(x: Float64Array, y: Float64Array, range: Range, buckets: number): number[] {
  const bucketOf = bucketing(range, buckets);
  const lowest = new Int32Array(buckets).fill(-1);
  const highest = new Int32Array(buckets).fill(-1);
  const lows = new Float64Array(buckets).fill(Infinity);
  const highs = new Float64Array(buckets).fill(-Infinity);
  for (let row = 0; row < x.length; row++) {
    const value = y[row];
    if (!isDrawable(x[row]) || !isDrawable(value)) continue;
    const bucket = bucketOf(x[row]);
    if (value < lows[bucket]) {
      lows[bucket] = value;
      lowest[bucket] = row;
    }
    if (value >= highs[bucket]) {
      highs[bucket] = value;
      highest[bucket] = row;
    }
  }
  return [...new Set([...lowest, ...highest])].filter((row) => row >= 0);
}

export interface Thinned extends Points {
  /** How many points there were. */
  readonly count: number;
}

/** About `most` points at most, in order of `x`, with every peak kept and a `NaN` in each gap. */
export function thinLine(x: Float64Array, y: Float64Array, most: number): Thinned {
  const { range, count } = extentOf(x, y);
  const buckets = most >> 1;
  const rows = count > most ? peakRows(x, y, range, buckets) : drawableRows(x, y);
  rows.sort((a, b) => x[a] - x[b] || a - b);
  const steps = rows.slice(1).map((row, index) => x[row] - x[rows[index]]);
  const usualStep = median(steps.filter((step) => step > 0)) ?? Infinity;
  const widestStep = GAP_STEPS * Math.max(usualStep, count > most ? (range[1] - range[0]) / buckets / 2 : 0);
  const line = { x: [] as number[], y: [] as number[], count };
  rows.forEach((row, index) => {
    // A reading with a gap on both sides would vanish, so it stays joined to its neighbours.
    const isLone = (at: number): boolean =>
      (steps[at - 1] ?? Infinity) > widestStep && (steps[at] ?? Infinity) > widestStep;
    if (steps[index - 1] > widestStep && !isLone(index - 1) && !isLone(index)) {
      line.x.push(x[row]);
      line.y.push(NaN);
    }
    line.x.push(x[row]);
    line.y.push(y[row]);
  });
  return line;
}

/** About `most` points at most: a fair sample, and one from each cell of a grid, so that no outlier is lost. */
export function thinDots(x: Float64Array, y: Float64Array, most: number): Thinned {
  const { range, count } = extentOf(x, y);
  let rows: number[] = [];
  if (count <= most) rows = drawableRows(x, y);
  else {
    const side = Math.floor(Math.sqrt(most / 2));
    const [columnOf, lineOf] = [bucketing(range, side), bucketing(extentOf(y, x).range, side)];
    const occupied = new Uint8Array(side * side);
    // By a hash of the row, since every nth row could fall in step with a period.
    const sampled = (2 ** 32 * most) / 2 / count;
    for (let row = 0; row < x.length; row++) {
      if (!isDrawable(x[row]) || !isDrawable(y[row])) continue;
      const cell = side * lineOf(y[row]) + columnOf(x[row]);
      if (occupied[cell] === 0 || mixBits(row) >>> 0 < sampled) rows.push(row);
      occupied[cell] = 1;
    }
  }
  return { x: rows.map((row) => x[row]), y: rows.map((row) => y[row]), count };
}
