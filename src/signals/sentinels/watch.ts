import { instantiate, type KernelMemory, reserve } from '../../simd/loader';

/** For each signal, the values that stand for a missing reading. A signal may be left out. */
export type Codes = readonly (readonly number[] | undefined)[];

/** The lowest and the highest few distinct values of each signal, with their counts. */
export type Extremes = Float64Array;

export interface Level {
  readonly value: number;
  readonly count: number;
}

interface Kernels {
  readonly memory: KernelMemory;
  heapStart(): number;
  observe(lists: number, start: number, count: number): void;
  insert(list: number, value: number, count: number): void;
}

/** How many values are kept at each end, as in `assembly/extremes`. */
export const KEPT = 4;
const LIST_LENGTH = 2 * KEPT;
const SIGNAL_LENGTH = 2 * LIST_LENGTH;
const BATCH = 2048;
const PADDING = 8;

let shared: { kernels: Kernels; lists: number; values: number; doubles: Float64Array } | undefined;

// The kernel keeps nothing between calls, so one instance serves a thread.
function workbench(): NonNullable<typeof shared> {
  if (shared) return shared;
  const kernels = instantiate<Kernels>('extremes');
  const lists = kernels.heapStart() / 8;
  const values = lists + SIGNAL_LENGTH;
  reserve(kernels.memory, 8 * (values + BATCH + PADDING));
  shared = { kernels, lists, values, doubles: new Float64Array(kernels.memory.buffer) };
  return shared;
}

/** Blanks the codes that are known, and keeps what is needed to find others. */
export class SentinelWatch {
  private readonly seen: Float64Array[] = [];

  constructor(private readonly codes: Codes) {}

  /** Takes a signal's readings in any order and any number of parts. The array that is passed is left as it is. */
  clean(signal: number, readings: Float64Array): Float64Array {
    const codes = this.codes[signal];
    const cleaned = codes?.length ? readings.map((value) => (codes.includes(value) ? NaN : value)) : readings;
    const { kernels, lists, values, doubles } = workbench();
    this.seen[signal] ??= new Float64Array(SIGNAL_LENGTH);
    const seen = this.seen[signal];
    doubles.set(seen, lists);
    for (let from = 0; from < cleaned.length; from += BATCH) {
      const part = cleaned.length <= BATCH ? cleaned : cleaned.subarray(from, from + BATCH);
      doubles.set(part, values);
      kernels.observe(8 * lists, 8 * values, part.length);
    }
    for (let at = 0; at < SIGNAL_LENGTH; at++) seen[at] = doubles[lists + at];
    return cleaned;
  }

  extremes(): Extremes {
    const all = new Float64Array(this.seen.length * SIGNAL_LENGTH);
    for (const [signal, seen] of this.seen.entries()) if (seen) all.set(seen, signal * SIGNAL_LENGTH);
    return all;
  }
}

/** The outermost values of one signal over all the parts, in rising order. Fewer than `2 * KEPT` are all it has. */
export function outerLevels(parts: readonly Extremes[], signal: number): Level[] {
  const { kernels, lists, doubles } = workbench();
  doubles.fill(0, lists, lists + SIGNAL_LENGTH);
  for (const part of parts) {
    for (let at = 0, from = signal * SIGNAL_LENGTH; at < SIGNAL_LENGTH; at += 2, from += 2) {
      if (part[from + 1] > 0)
        kernels.insert(8 * (lists + (at < LIST_LENGTH ? 0 : LIST_LENGTH)), part[from], part[from + 1]);
    }
  }
  const counts = new Map<number, number>();
  for (let at = 0; at < SIGNAL_LENGTH; at += 2) {
    const count = doubles[lists + at + 1];
    if (count > 0) counts.set((at < LIST_LENGTH ? 1 : -1) * doubles[lists + at], count);
  }
  return Array.from(counts, ([value, count]) => ({ value, count })).sort((a, b) => a.value - b.value);
}
