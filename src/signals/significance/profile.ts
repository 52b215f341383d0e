import { fftSize, powerSpectrum } from '../fft';

/** A signal seen through a bounded number of buckets of time. */
export interface Sketch {
  /** For each bucket, its mean's distance from the overall mean, times the root of its count. */
  readonly deviations: Float64Array;
  /** The number of buckets in which the signal has a reading. */
  readonly filled: number;
  readonly count: number;
  /** The centred sum of squares of all the readings. */
  readonly squares: number;
}

/** How a signal's variance is spread over frequencies, which decides how far it correlates by chance. */
export interface Profile {
  /** The share of the variance in each frequency bin of the bucket means. */
  readonly power: readonly number[];
  /** The same without spectral lines, and the very same array where there are none. */
  readonly background: readonly number[];
  /** The share of the variance that lies within buckets, and so at higher frequencies. */
  readonly rest: number;
  /** The autocorrelation of that share, from one reading to the next. */
  readonly restMemory: number;
  readonly filled: number;
  readonly count: number;
}

/** A wave that fits fewer times than this into the series cannot be told from drift. */
const FEWEST_CYCLES = 9;
const MEDIAN_REACH = 15;
/** A bin is a line where it stands this far above the median of its neighbours. */
const LINE_HEIGHT = 10;

function median(values: Float64Array): number {
  return values.toSorted()[values.length >> 1];
}

function withoutLines(power: Float64Array, firstBin: number): Float64Array {
  let background = power;
  for (let bin = firstBin; bin < power.length; bin++) {
    const from = Math.max(1, bin - MEDIAN_REACH);
    const to = Math.min(power.length, bin + MEDIAN_REACH + 1);
    // Counting shows whether the cap applies, so only lines cost a sort.
    let farBelow = 0;
    for (let other = from; other < to; other++) farBelow += Number(LINE_HEIGHT * power[other] < power[bin]);
    if (2 * farBelow <= to - from) continue;
    if (background === power) background = power.slice();
    background[bin] = LINE_HEIGHT * median(power.subarray(from, to));
  }
  return background;
}

function plainArray(values: Float64Array): number[] {
  const array: number[] = new Array(values.length);
  for (let at = 0; at < values.length; at++) array[at] = values[at];
  return array;
}

/** Millions of pairs are judged, and their short sums run twice as fast on plain arrays as on typed ones. */
export function spectraOf(power: Float64Array, background: Float64Array): Pick<Profile, 'power' | 'background'> {
  const plain = plainArray(power);
  return { power: plain, background: background === power ? plain : plainArray(background) };
}

export function profileOf({ deviations, filled, count, squares }: Sketch): Profile {
  const buckets = deviations.length;
  const size = fftSize(buckets);
  const power = powerSpectrum(deviations, size);
  let seen = 0;
  for (let bin = 0; bin < power.length; bin++) {
    power[bin] *= (bin === 0 || bin === size / 2 ? 1 : 2) / (size * squares);
    seen += power[bin];
  }
  const rest = count > filled ? Math.max(0, 1 - seen) : 0;
  // The spectrum goes on past the last bin at about the height that it has there. Take the rest of the variance to
  // be the first-order autoregression that starts at this height. The median of a periodogram is ln 2 of its mean.
  const edge = (median(power.subarray(size >> 2)) / Math.LN2) * (size / 2 / filled);
  const height = rest > 0 ? Math.min(count, (edge * (count - filled)) / rest) : 1;
  const restMemory = Math.max(0, (height - 1) / (height + 1));
  const background = withoutLines(power, Math.ceil((FEWEST_CYCLES * size) / buckets));
  return { rest, restMemory, filled, count, ...spectraOf(power, background) };
}

/** In four sums, which do not wait for each other. */
function dot(x: readonly number[], y: readonly number[]): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let bin = 0;
  for (; bin + 3 < x.length; bin += 4) {
    first += x[bin] * y[bin];
    second += x[bin + 1] * y[bin + 1];
    third += x[bin + 2] * y[bin + 2];
    fourth += x[bin + 3] * y[bin + 3];
  }
  for (; bin < x.length; bin++) first += x[bin] * y[bin];
  return first + second + (third + fourth);
}

/**
 * The number of independent readings that would correlate by chance as much as these `n` do: Bartlett's variance
 * of r, taken in the frequency domain. A line that both signals share is evidence, so each spectrum is weighed
 * against the other's background alone. Both profiles must come from the same buckets.
 */
export function effectiveSize(a: Profile, b: Profile, n: number): number {
  const ab = dot(a.power, b.background);
  const ba = a.background === a.power && b.background === b.power ? ab : dot(b.power, a.background);
  const shared = (Math.min(a.filled, b.filled) * n) / Math.min(a.count, b.count);
  const slow = (Math.max(ab, ba) * (a.power.length - 1)) / shared;
  const memory = a.restMemory * b.restMemory;
  const fast = (a.rest * b.rest * (1 + memory)) / (1 - memory) / Math.max(1, n - shared);
  return Math.max(1, Math.min(n, 1 / (slow + fast)));
}
