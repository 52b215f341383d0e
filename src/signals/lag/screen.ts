import { kernelsWith } from '../../simd/loader';

interface Kernels {
  readonly NORM: { readonly value: number };
  heapStart(): number;
  quantise(from: number, count: number, into: number, facts: number): void;
  tailNorms(copy: number, segments: number, segmentBytes: number, into: number): void;
  staysBelow(
    x: number,
    y: number,
    tailsX: number,
    tailsY: number,
    segments: number,
    segmentBytes: number,
    lags: number,
    totals: number,
    limit: number,
  ): number;
}

/** Where a signal's 16-bit copy and its tail norms are, and what bounds the effect of leaving readings out. */
interface Copy {
  readonly values: number;
  readonly tails: number;
  readonly gaps: number;
  readonly fourthPowers: number;
  /** The square root of its sum of squares, before it was standardised. */
  readonly size: number;
}

/** For more lags the transform is faster. No segment is shorter, as the kernel requires. */
const LONGEST_REACH = 256;
const LONGEST_SEGMENT = 4096;
const SEGMENTS = 32;
/** Zeros between two copies, for the lags to run into. */
const MARGIN_BYTES = 2 * (LONGEST_REACH + 32);
const MOST_BYTES = 2 ** 29;

/** Tells whether a pair is certain to stay below the threshold at every lag. `false` only means that it may not. */
export type Screen = (a: number, b: number) => boolean;

/**
 * With `areRanks`, the promise is about Spearman's coefficient, for which each overlap is ranked anew. The screen
 * holds until the next is made on this thread.
 */
export function lagScreen(
  signals: readonly Float64Array[],
  reach: number,
  threshold: number,
  areRanks: boolean,
): Screen {
  const length = signals[0].length;
  const segment = Math.min(LONGEST_SEGMENT, Math.max(LONGEST_REACH, 8 * Math.ceil(length / SEGMENTS / 8)));
  const segments = Math.ceil(length / segment);
  const padded = segments * segment;
  const copyBytes = 2 * (MARGIN_BYTES + padded) + 16 * (segments + 1);
  const bytes = 8 * padded + signals.length * copyBytes;
  if (reach > LONGEST_REACH || threshold <= 0 || bytes > MOST_BYTES) return () => false;

  const kernels = kernelsWith<Kernels>('lags', 4 * MARGIN_BYTES + bytes);
  const totals = kernels.heapStart();
  const staging = totals + 4 * MARGIN_BYTES;
  const doubles = new Float64Array(kernels.memory.buffer);
  const norm = kernels.NORM.value;
  const rounding = Math.sqrt(length) / 2 / norm;
  const copies: Copy[] = [];

  function copyOf(index: number): Copy {
    const values = staging + 8 * padded + index * copyBytes + MARGIN_BYTES;
    const tails = values + 2 * padded + MARGIN_BYTES;
    doubles.set(signals[index], staging / 8);
    doubles.fill(NaN, staging / 8 + length, staging / 8 + padded);
    for (const end of [values, tails]) doubles.fill(0, (end - MARGIN_BYTES) / 8, end / 8);
    kernels.quantise(staging, padded, values, totals);
    kernels.tailNorms(values, segments, 2 * segment, tails);
    const [gapsAndPadding, fourthPowers, size] = doubles.subarray(totals / 8, totals / 8 + 3);
    return { values, tails, gaps: gapsAndPadding - (padded - length), fourthPowers, size };
  }

  return (a, b) => {
    copies[a] ??= copyOf(a);
    copies[b] ??= copyOf(b);
    const x = copies[a];
    const y = copies[b];
    // At any lag, the readings without a partner take at most these shares of the squares, and move the means so far.
    const pairs = length - x.gaps - y.gaps - reach;
    const lostX = Math.sqrt((y.gaps + reach) * x.fourthPowers);
    const lostY = Math.sqrt((x.gaps + reach) * y.fourthPowers);
    const shiftX = ((y.gaps + reach) * lostX) / pairs;
    const shiftY = ((x.gaps + reach) * lostY) / pairs;
    const keptX = Math.sqrt(1 - lostX - shiftX);
    const keptY = Math.sqrt(1 - lostY - shiftY);
    // Ranking anew lowers each rank by between none and all of the lost readings, which turns a vector only so far.
    const turnX = Math.asin(((y.gaps + reach) * Math.sqrt(length)) / (2 * keptX * x.size));
    const turnY = Math.asin(((x.gaps + reach) * Math.sqrt(length)) / (2 * keptY * y.size));
    const least = areRanks ? Math.cos(Math.acos(threshold) + turnX + turnY) : threshold;
    const limit = least * keptX * keptY - Math.sqrt(shiftX * shiftY) - rounding * (2 + rounding) - 1e-5;
    if (!(pairs > length / 2 && limit > 0)) return false;
    const [first, lags] = [y.values - 2 * reach, 2 * reach + 1];
    return (
      kernels.staysBelow(x.values, first, x.tails, y.tails, segments, 2 * segment, lags, totals, limit * norm ** 2) !==
      0
    );
  };
}
