import { leastBatchBytes } from '../frame/byte-size';
import type { Column } from '../frame/column';
import { columnsIn } from '../frame/items';
import type { KeyVal } from '../frame/keyval';

const BYTES_PER_OBJECT = 64;

function columnBytes({ data }: Column): number {
  let bytes = 8 * data.values.length;
  if (data.type === 'text') {
    const { values, dictionary } = data;
    const { offsets } = dictionary;
    for (let row = 0; row < values.length; row++) {
      if (values[row] >= 0) bytes += offsets[values[row] + 1] - offsets[values[row]];
    }
  } else if (data.type === 'any') {
    for (const value of data.values) bytes += BYTES_PER_OBJECT + 8 * (Number((value as unknown[])?.length) || 0);
  }
  return bytes;
}

/** Those of the keys, and then those of the values. */
export function columnsOfBatch({ keyItems, valueItems }: KeyVal): Column[] {
  return [...(keyItems ? columnsIn(keyItems) : []), ...columnsIn(valueItems)];
}

/**
 * The batch in runs of rows, each with its share of the most that a run should hold: about `bytes` in a file, or more
 * if it is very wide. Every column is computed, so the runs outlive the chunk that they came from.
 */
export function* boundedRuns(batch: KeyVal, bytes: number): Generator<{ run: KeyVal; share: number }> {
  const columns = columnsOfBatch(batch);
  const size = columns.reduce((total, column) => total + columnBytes(column), 0);
  const share = size / (bytes + leastBatchBytes(batch.valueItems));
  if (share <= 1 || batch.length <= 1) return yield { run: batch, share };
  const step = Math.max(1, Math.floor((0.9 * batch.length) / share));
  for (let start = 0; start < batch.length; start += step) yield* boundedRuns(batch.slice(start, start + step), bytes);
}
