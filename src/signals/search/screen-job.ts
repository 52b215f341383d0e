import { Column } from '../../frame/column';
import { KeyVal } from '../../frame/keyval';
import type { TaskLogic } from '../../job/logic';
import type { JobOptions } from '../../mapreduce/job-options';
import { type Encoded, encodedBytes, encodeSignals } from './encode';
import type { Patch } from './patch';
import { inBlocks, patchesOf, type ScreenArgs } from './screen-patches';
import { shareOut } from './share-out';
import { withSharedMemory } from './shared-memory';

/** Takes pairs of indexes of blocks, and emits patches. */
export function screenLogic(args: ScreenArgs): TaskLogic {
  return { map: (chunk: KeyVal): KeyVal => KeyVal.of(null, Column.from(patchesOf(args, chunk.values))) };
}

async function screenAll(
  encoded: Encoded,
  signals: readonly number[],
  threshold: number,
  options: JobOptions,
): Promise<Patch[]> {
  const { blocks, blockPairs } = inBlocks(encoded, signals);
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
