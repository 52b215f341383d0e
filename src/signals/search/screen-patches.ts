import { BLOCK, between, blocksOf, type Patch, within } from '../correlate/patch';
import { type Encoded, encodeNow } from './encode';
import { Screen } from './screen';

export interface ScreenArgs {
  readonly encoded: Encoded;
  readonly blocks: readonly (readonly number[])[];
  readonly threshold: number;
}

const BLOCK_BYTES = 2 ** 26;
/** Preparing a signal for exact products takes about as long as this many of them. */
const PREPARATION = 12;

/** Patches that cover the open pairs of two blocks: one around them all, or one for each lead if that is less work. */
function patchesAround(open: Map<number, number[]>, isOneBlock: boolean): Patch[] {
  if (open.size === 0) return [];
  const leads = [...open.keys()];
  const partners = new Set<number>();
  let pairs = 0;
  for (const own of open.values()) {
    for (const partner of own) partners.add(partner);
    pairs += own.length;
  }
  const together = leads.length * partners.size + PREPARATION * (leads.length + partners.size);
  if (PREPARATION * (leads.length + pairs) < together) return Array.from(open, ([lead, own]) => between([lead], own));
  return [isOneBlock ? within([...new Set([...leads, ...partners])]) : between(leads, [...partners])];
}

export function patchesOf({ encoded, blocks, threshold }: ScreenArgs, blockPairs: readonly number[][]): Patch[] {
  const screen = new Screen(encoded, threshold, blocks[0].length);
  return blockPairs.flatMap(([own, other]) => {
    const open = new Map<number, number[]>();
    screen.forEachOpen(blocks[own], blocks[other], (a, b) => {
      const lead = blocks[own][a];
      if (!open.has(lead)) open.set(lead, []);
      open.get(lead)?.push(blocks[other][b]);
    });
    return patchesAround(open, own === other);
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
