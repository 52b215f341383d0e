import { Column } from '../../frame/column';
import { KeyVal } from '../../frame/keyval';
import type { TaskLogic } from '../../job/logic';
import type { JobOptions } from '../../mapreduce/job-options';
import { BLOCK, between, blocksOf, type Patch, within } from '../correlate/patch';
import { type Encoded, encodedBytes, encodeSignals } from './encode';
import { Screen } from './screen';
import { shareOut } from './share-out';
import { withSharedMemory } from './shared-memory';

interface ScreenArgs {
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

/** Takes pairs of indexes of blocks, and emits patches. */
export function screenLogic({ encoded, blocks, threshold }: ScreenArgs): TaskLogic {
  function patchesOf(screen: Screen, [own, other]: [number, number]): Patch[] {
    const open = new Map<number, number[]>();
    screen.forEachOpen(blocks[own], blocks[other], (a, b) => {
      const lead = blocks[own][a];
      if (!open.has(lead)) open.set(lead, []);
      open.get(lead)?.push(blocks[other][b]);
    });
    return patchesAround(open, own === other);
  }
  return {
    map(chunk: KeyVal): KeyVal {
      const screen = new Screen(encoded, threshold, blocks[0].length);
      return KeyVal.of(null, Column.from(chunk.values.flatMap((pair: [number, number]) => patchesOf(screen, pair))));
    },
  };
}

async function screenAll(
  encoded: Encoded,
  signals: readonly number[],
  threshold: number,
  options: JobOptions,
): Promise<Patch[]> {
  // The bounds of a block are as loose as its most broken signal needs, so like goes with like.
  const byGaps = signals.toSorted((a, b) => encoded.gaps[a] - encoded.gaps[b]);
  const blocks = blocksOf(byGaps, Math.max(4, Math.min(BLOCK, Math.floor(BLOCK_BYTES / encoded.stride))));
  const blockPairs = blocks.flatMap((_, own) => blocks.slice(own).map((_, ahead) => [own, own + ahead]));
  const products = ([own, other]: number[]): number =>
    (blocks[own].length * blocks[other].length * encoded.length) / (own === other ? 16 : 8);
  const program = { module: __filename, name: screenLogic.name, args: { encoded, blocks, threshold } };
  const { batches } = await shareOut(blockPairs, products, program, options);
  return batches.flatMap((batch): Patch[] => (batch.valueItems.length > 0 ? batch.values : []));
}

/** Patches that hold every pair of the signals that may pass the threshold, and no pair twice. */
export function screenedPatches(
  values: readonly Float64Array[],
  signals: readonly number[],
  threshold: number,
  options: JobOptions,
): Promise<Patch[]> {
  return withSharedMemory(values.length * encodedBytes(values[0].length), async (buffer) =>
    screenAll(await encodeSignals(values, buffer, options.signal), signals, threshold, options),
  );
}
