import type { Shape } from '../moments/accumulator';

/** Some pairs among some signals. `leads` and `partnersFrom` are those of a `Shape` over `signals`. */
export interface Patch extends Omit<Shape, 'signals'> {
  readonly signals: readonly number[];
  /** If a screen has ruled the others out, the pairs that may pass: `a * signals.length + b`, by places in `signals`. */
  readonly open?: Int32Array;
}

/** Signals are cut into blocks of this many, so that no step holds the whole matrix. */
export const BLOCK = 256;

/** Preparing a signal for exact products takes about as long as this many of them. */
export const PREPARATION = 12;

export function blocksOf(signals: readonly number[], size: number = BLOCK): number[][] {
  return Array.from({ length: Math.ceil(signals.length / size) }, (_, block) =>
    signals.slice(block * size, (block + 1) * size),
  );
}

export function within(signals: readonly number[]): Patch {
  return { signals, leads: signals.length, partnersFrom: 0 };
}

export function between(leads: readonly number[], partners: readonly number[]): Patch {
  return { signals: [...leads, ...partners], leads: leads.length, partnersFrom: leads.length };
}

export function pairCount({ signals: { length }, leads, partnersFrom }: Patch): number {
  return partnersFrom === 0 ? (length * (length - 1)) / 2 : leads * (length - leads);
}

/** Patches that hold each pair of the signals once, or with a reference each pair that has signal 0. */
export function allPatches(signals: readonly number[], hasReference: boolean, size?: number): Patch[] {
  if (hasReference) return signals[0] === 0 ? blocksOf(signals.slice(1), size).map((block) => between([0], block)) : [];
  const blocks = blocksOf(signals, size);
  return blocks.flatMap((leads, index) => [
    within(leads),
    ...blocks.slice(index + 1).map((rest) => between(leads, rest)),
  ]);
}
