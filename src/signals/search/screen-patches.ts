import { type Encoded, encodeNow } from './encode';
import { BLOCK, between, blocksOf, type Patch, PREPARATION, pairCount, within } from './patch';
import { Screen } from './screen';

export interface ScreenArgs {
  readonly encoded: Encoded;
  readonly blocks: readonly (readonly number[])[];
  readonly threshold: number;
}

const BLOCK_BYTES = 2 ** 26;

/** The patch around the open pairs of two blocks, which are given as `a * BLOCK + b` by their places there. */
function patchAround(open: Int32Array, leads: readonly number[], partners: readonly number[]): Patch {
  // Places in both blocks, one after the other, and then in the patch.
  const partnersAt = leads === partners ? 0 : BLOCK;
  const places = new Int32Array(2 * BLOCK);
  for (const pair of open) places[Math.floor(pair / BLOCK)] = places[partnersAt + (pair % BLOCK)] = 1;
  const own = leads.filter((_, place) => places[place]);
  const others = partners.filter((_, place) => places[BLOCK + place]);
  const patch = leads === partners ? within(own) : between(own, others);
  for (let place = 0, next = 0; place < places.length; place++) if (places[place]) places[place] = next++;
  const count = patch.signals.length;
  return {
    ...patch,
    open: open.map((pair) => places[Math.floor(pair / BLOCK)] * count + places[partnersAt + (pair % BLOCK)]),
  };
}

/** Signals with gaps get every pair of their patch computed, so a patch for each lead may be less work. */
function splitIfSparse(patch: Patch, gaps: Float64Array): Patch[] {
  const { signals, leads, open = [] } = patch;
  const isSparse = PREPARATION * (leads + open.length) < pairCount(patch) + PREPARATION * signals.length;
  if (!isSparse || signals.every((signal) => gaps[signal] === 0)) return [patch];
  const partners = signals.map((): number[] => []);
  for (const pair of open) partners[Math.floor(pair / signals.length)].push(signals[pair % signals.length]);
  return partners.flatMap((own, lead) => (own.length > 0 ? [between([signals[lead]], own)] : []));
}

export function patchesOf({ encoded, blocks, threshold }: ScreenArgs, blockPairs: readonly number[][]): Patch[] {
  const screen = new Screen(encoded, threshold, blocks[0].length);
  return blockPairs.flatMap(([own, other]) => {
    const open = screen.openPairs(blocks[own], blocks[other]);
    return open.length === 0 ? [] : splitIfSparse(patchAround(open, blocks[own], blocks[other]), encoded.gaps);
  });
}

export function inBlocks(encoded: Encoded, signals: readonly number[]): { blocks: number[][]; blockPairs: number[][] } {
  // The bounds of a block are as loose as its most broken signal needs, so like goes with like.
  const byGaps = signals.toSorted((a, b) => encoded.gaps[a] - encoded.gaps[b]);
  const blocks = blocksOf(byGaps, Math.max(4, Math.min(BLOCK, Math.floor(BLOCK_BYTES / encoded.stride))));
  return { blocks, blockPairs: blocks.flatMap((_, own) => blocks.slice(own).map((_, ahead) => [own, own + ahead])) };
}

/** `screenedPatches` on this thread, for a reducer. */
export function screenedHere(values: readonly Float64Array[], signals: readonly number[], threshold: number): Patch[] {
  const encoded = encodeNow(values);
  const { blocks, blockPairs } = inBlocks(encoded, signals);
  return patchesOf({ encoded, blocks, threshold }, blockPairs);
}
