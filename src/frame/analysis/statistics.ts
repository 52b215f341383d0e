// Summaries of one run of doubles. NaN is missing and is skipped; what is undefined comes back as NaN.

const BLOCK = 1024;

/** Sums in short blocks, which keeps the rounding error small and lets a block without gaps skip all checks. */
export function sumAndCount(values: Float64Array): { sum: number; count: number } {
  let sum = 0;
  let count = values.length;
  for (let start = 0; start < values.length; start += BLOCK) {
    const end = Math.min(values.length, start + BLOCK);
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      a += values[at];
      b += values[at + 1];
      c += values[at + 2];
      d += values[at + 3];
    }
    for (; at < end; at++) a += values[at];
    let block = a + b + (c + d);
    if (Number.isNaN(block)) {
      block = 0;
      for (at = start; at < end; at++) {
        if (Number.isNaN(values[at])) count--;
        else block += values[at];
      }
    }
    sum += block;
  }
  return { sum, count };
}

export function meanOf(values: Float64Array): number {
  const { sum, count } = sumAndCount(values);
  return sum / count;
}

/** From sums of deviations from an approximate mean. The second term takes out that mean's rounding error. */
export function varianceFrom(squares: number, deviations: number, count: number): number {
  return count > 1 ? Math.max(0, squares - (deviations / count) * deviations) / (count - 1) : Number.NaN;
}

export function varianceOf(values: Float64Array): number {
  const { sum, count } = sumAndCount(values);
  const mean = sum / count;
  let squares = 0;
  let deviations = 0;
  for (let at = 0; at < values.length; at++) {
    if (Number.isNaN(values[at])) continue;
    const deviation = values[at] - mean;
    squares += deviation * deviation;
    deviations += deviation;
  }
  return varianceFrom(squares, deviations, count);
}

/** The least value, or with a `sign` of -1 the greatest. */
export function extremeOf(values: Float64Array, sign: 1 | -1): number {
  let at = 0;
  while (at < values.length && Number.isNaN(values[at])) at++;
  let best = at < values.length ? values[at] : Number.NaN;
  if (sign > 0) {
    for (; at < values.length; at++) if (values[at] < best) best = values[at];
  } else for (; at < values.length; at++) if (values[at] > best) best = values[at];
  return best;
}
