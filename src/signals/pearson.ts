/** Two points always lie on a line, so they say nothing about a relationship. */
export const MIN_PAIRS = 3;

// Sums of squares outside this range have overflowed, or lost digits to underflow.
const SAFE_LOW = 1e-280;
const SAFE_HIGH = 1e280;

/** The mean, summed as distances from the first value so that a constant comes out exactly. `NaN` if any is missing. */
export function meanOf(x: Float64Array): number {
  const first = x[0];
  let even = 0;
  let odd = 0;
  let i = 1;
  for (; i + 1 < x.length; i += 2) {
    odd += x[i] - first;
    even += x[i + 1] - first;
  }
  if (i < x.length) odd += x[i] - first;
  return first + (even + odd) / x.length;
}

function scaledToOne(x: Float64Array): Float64Array {
  const largest = x.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  // A power of two scales without rounding.
  const scale = 2 ** Math.floor(Math.log2(largest));
  return x.map((value) => value / scale);
}

/** r from the centred sums of products and of squares; `NaN` if either signal is flat. */
export function coefficient(xy: number, xx: number, yy: number): number {
  if (!(xx > 0 && yy > 0)) return NaN;
  // One root of the product keeps a perfect line at exactly 1, but may leave the range of a double.
  const product = xx * yy;
  const scale = product > SAFE_LOW && product < SAFE_HIGH ? Math.sqrt(product) : Math.sqrt(xx) * Math.sqrt(yy);
  return Math.max(-1, Math.min(1, xy / scale));
}

/** Pearson's r of two equally long arrays by the corrected two-pass formula; `NaN` if either is flat or has a gap. */
export function pearson(x: Float64Array, y: Float64Array, rescaled: boolean = false): number {
  const n = x.length;
  const meanX = meanOf(x);
  const meanY = meanOf(y);
  if (n < MIN_PAIRS || Number.isNaN(meanX + meanY)) return NaN;
  let sumX = 0;
  let sumY = 0;
  let xx = 0;
  let yy = 0;
  let xy = 0;
  for (let i = 0; i < n; i++) {
    const dx = x[i] - meanX;
    const dy = y[i] - meanY;
    sumX += dx;
    sumY += dy;
    xx += dx * dx;
    yy += dy * dy;
    xy += dx * dy;
  }
  const safe = Math.min(xx, yy) > SAFE_LOW && Math.max(xx, yy) < SAFE_HIGH;
  if (!safe) return rescaled || isFlat(x) || isFlat(y) ? NaN : pearson(scaledToOne(x), scaledToOne(y), true);
  return coefficient(xy - (sumX * sumY) / n, xx - (sumX * sumX) / n, yy - (sumY * sumY) / n);
}

/** Whether all the readings are equal. Gaps do not count. */
export function isFlat(x: Float64Array): boolean {
  let first = NaN;
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(first)) first = x[i];
    else if (x[i] < first || x[i] > first) return false;
  }
  return true;
}

/** The indexes of those that are not flat. */
export function varyingSignals(signals: readonly Float64Array[]): number[] {
  return [...signals.keys()].filter((index) => !isFlat(signals[index]));
}
