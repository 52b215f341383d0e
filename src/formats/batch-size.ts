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

/** About what the batch takes in a file. Computes every column, so the batch then outlives its chunk. */
export function storedBytes({ keyItems, valueItems }: KeyVal): number {
  const columns = [...(keyItems ? columnsIn(keyItems) : []), ...columnsIn(valueItems)];
  return columns.reduce((total, column) => total + columnBytes(column), 0);
}

/** The batch in runs of rows of about `limit` bytes at most, each with its size. */
export function* boundedRuns(batch: KeyVal, limit: number): Generator<{ run: KeyVal; bytes: number }> {
  const bytes = storedBytes(batch);
  if (bytes <= limit || batch.length <= 1) return yield { run: batch, bytes };
  const step = Math.max(1, Math.floor((0.9 * batch.length * limit) / bytes));
  for (let start = 0; start < batch.length; start += step) yield* boundedRuns(batch.slice(start, start + step), limit);
}
