import { meanOf } from '../pearson';
import type { Detrend, Track } from './series';
import { readingsOf } from './tracks';

export const DETRENDS: readonly Detrend[] = [true, false, 'linear', 'difference'];

/** What a perfect ramp leaves behind is rounding, of about this size relative to its values. */
const ROUNDING = 1e-13;

function rangeOf(x: Float64Array): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < x.length; i++) {
    if (x[i] < low) low = x[i];
    if (x[i] > high) high = x[i];
  }
  return [low, high];
}

function flatIfRounding(rest: Float64Array, original: Float64Array): Float64Array {
  const [low, high] = rangeOf(rest);
  const size = Math.max(...rangeOf(original).map(Math.abs));
  return high - low > ROUNDING * size ? rest : rest.map((value) => value * 0);
}

export function withoutLine(time: Float64Array, x: Float64Array): Float64Array {
  const present = readingsOf(time, x);
  const meanTime = meanOf(present.time);
  const mean = meanOf(present.values[0]);
  let squares = 0;
  let products = 0;
  for (let i = 0; i < present.time.length; i++) {
    squares += (present.time[i] - meanTime) ** 2;
    products += (present.time[i] - meanTime) * (present.values[0][i] - mean);
  }
  const slope = products / squares || 0;
  const rest = new Float64Array(x.length);
  for (let i = 0; i < x.length; i++) rest[i] = x[i] - mean - slope * (time[i] - meanTime);
  return flatIfRounding(rest, x);
}

/** One shorter than `x`. */
export function differences(x: Float64Array): Float64Array {
  const changes = x.slice(1);
  for (let i = 0; i < changes.length; i++) changes[i] -= x[i];
  return flatIfRounding(changes, x);
}

/** Differences need a track on a grid, so that none spans a gap. */
export function detrended({ time, values }: Track, detrend: Detrend): Track {
  if (detrend === 'difference') return { time: time.subarray(1), values: values.map(differences) };
  return { time, values: detrend ? values.map((x) => withoutLine(time, x)) : values };
}
