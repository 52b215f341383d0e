import { instantiate, type KernelMemory, reserve } from '../../simd/loader';

interface Kernels {
  readonly memory: KernelMemory;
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
}

/** For more lags the transform is faster. No segment is shorter, as the kernel requires. */
const LONGEST_REACH = 256;
const LONGEST_SEGMENT = 4096;
const SEGMENTS = 32;
/** Zeros between two copies, for the lags to run into. */
const MARGIN_BYTES = 2 * (LONGEST_REACH + 32);
const MOST_BYTES = 2 ** 29;
const MOST_KEPT_BYTES = 2 ** 25;

let kept: Kernels | undefined;

/** Tells whether a pair is certain to stay below the threshold at every lag. `false` only means that it may not. */
export type Screen = (a: number, b: number) => boolean;

/** Holds until the next screen is made on this thread. */
export function lagScreen(signals: readonly Float64Array[], reach: number, threshold: number): Screen {
  const length = signals[0].length;
  const segment = Math.min(LONGEST_SEGMENT, Math.max(LONGEST_REACH, 8 * Math.ceil(length / SEGMENTS / 8)));
  const segments = Math.ceil(length / segment);
  const padded = segments * segment;
  const copyBytes = 2 * (MARGIN_BYTES + padded) + 16 * (segments + 1);
  const bytes = 8 * padded + signals.length * copyBytes;
  if (reach > LONGEST_REACH || threshold <= 0 || bytes > MOST_BYTES) return () => false;

  // An instance never gives memory back, so a large one is left to the garbage collector.
  const kernels = (bytes <= MOST_KEPT_BYTES && kept) || instantiate<Kernels>('lags');
  if (bytes <= MOST_KEPT_BYTES) kept = kernels;
  const totals = kernels.heapStart();
  const staging = totals + 4 * MARGIN_BYTES;
  reserve(kernels.memory, staging + bytes);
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
    return { values, tails, gaps: length - doubles[totals / 8], fourthPowers: doubles[totals / 8 + 1] };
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
    const spread = Math.sqrt(1 - lostX - shiftX) * Math.sqrt(1 - lostY - shiftY);
    const limit = threshold * spread - Math.sqrt(shiftX * shiftY) - rounding * (2 + rounding) - 1e-5;
    if (!(pairs > length / 2 && limit > 0)) return false;
    const [first, lags] = [y.values - 2 * reach, 2 * reach + 1];
    return (
      kernels.staysBelow(x.values, first, x.tails, y.tails, segments, 2 * segment, lags, totals, limit * norm ** 2) !==
      0
    );
  };
}
