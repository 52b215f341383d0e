import { sortReadings } from '../../frame/sort-numbers';

/** Readings are due at `anchor`, and at whole steps before and after it. */
export interface Cadence {
  readonly step: number;
  readonly anchor: number;
}

const EXACT = 1e-3;
const EXACT_SHARE = 0.9;
/** A longer gap could be miscounted by a step while the step is only roughly known. */
const COUNTABLE_STEPS = 3;
const PHASE_SAMPLES = 1024;
const IN_STEP = 0.3;

function isEven(time: Float64Array): boolean {
  const step = time[1] - time[0];
  for (let i = 2; i < time.length; i++) if (time[i] - time[i - 1] !== step) return false;
  return step > 0;
}

/** Without the rounding of times such as 0.1, 0.2, 0.3. */
function tidy(step: number): number {
  return Number.isInteger(step) ? step : Number(step.toPrecision(12));
}

function risingIntervals(time: Float64Array): Float64Array {
  const intervals = new Float64Array(Math.max(0, time.length - 1));
  for (let i = 0; i < intervals.length; i++) intervals[i] = time[i + 1] > time[i] ? time[i + 1] - time[i] : NaN;
  return sortReadings(intervals).values;
}

function isMultiple(interval: number, step: number, tolerance: number): boolean {
  return Math.abs(interval / step - Math.round(interval / step)) <= tolerance;
}

/** Jitter cancels in the total of the intervals, so this is much closer than any one of them. */
function meanStep(intervals: Float64Array, guess: number, tolerance: number): number {
  let total = 0;
  let steps = 0;
  for (const interval of intervals) {
    if (interval > (COUNTABLE_STEPS + 0.5) * guess) break;
    if (!isMultiple(interval, guess, tolerance)) continue;
    total += interval;
    steps += Math.round(interval / guess);
  }
  return total / steps;
}

/** Where in the step the readings fall on average, and how tightly, from 0 (anywhere) to 1 (all at one point). */
function phaseOf(time: Float64Array, step: number): Cadence & { tightness: number } {
  const stride = Math.ceil(time.length / PHASE_SAMPLES);
  const origin = Math.round(time[0] / step) * step;
  let cos = 0;
  let sin = 0;
  for (let i = 0; i < time.length; i += stride) {
    const angle = 2 * Math.PI * (((time[i] - origin) / step) % 1);
    cos += Math.cos(angle);
    sin += Math.sin(angle);
  }
  const turn = Math.atan2(sin, cos) / (2 * Math.PI);
  const isOnClock = Math.abs(turn) < 0.05;
  const tightness = Math.hypot(cos, sin) / Math.ceil(time.length / stride);
  return { step, anchor: isOnClock ? origin : origin + turn * step, tightness };
}

/** The rate at which rising times were meant to come, through gaps, repeats and jitter. `null` for a single time. */
export function cadenceOf(time: Float64Array): Cadence | null {
  if (isEven(time)) return { step: tidy((time[time.length - 1] - time[0]) / (time.length - 1)), anchor: time[0] };
  const intervals = risingIntervals(time);
  if (intervals.length === 0) return null;
  const short = intervals[(intervals.length - 1) >> 2];
  let exact = 0;
  for (const interval of intervals) exact += isMultiple(interval, short, EXACT) ? 1 : 0;
  if (exact >= EXACT_SHARE * intervals.length) {
    const anchor = time[time.findIndex((at, i) => time[i + 1] - at === short)];
    return { step: tidy(meanStep(intervals, short, EXACT)), anchor };
  }
  // Loggers are set to round rates, so the roundest step that keeps the readings in phase is the true one.
  const mean = meanStep(intervals, intervals[(intervals.length - 1) >> 1], 0.5);
  const fits = [1, 2, 3, 4, 12].map((digits) => phaseOf(time, Number(mean.toPrecision(digits))));
  const best = fits.reduce((kept, fit) => (fit.tightness > kept.tightness + 0.02 ? fit : kept));
  return best.tightness > IN_STEP ? best : fits[2];
}
