import type { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { hashBytes, hashNumber, mixBits } from '../../frame/hash';
import type { Items } from '../../frame/items';
import { fieldsOf, keyKind } from '../../frame/key-identity';

// A key's hash depends on its value alone: not on the type of column it came in, nor on the order of its fields.

function hashText(text: string): number {
  const bytes = Buffer.from(text);
  return hashBytes(bytes, 0, bytes.length);
}

function hashField(nameHash: number, valueHash: number): number {
  return mixBits(nameHash ^ valueHash);
}

function hashKey(key: unknown): number {
  const kind = keyKind(key);
  if (kind === 'text') return hashText(key as string);
  if (kind === 'list') return Array.from(key as unknown[], hashKey).reduce((all, one) => mixBits(31 * all + one), 1);
  if (kind !== 'record') return hashNumber(kind === 'missing' ? Number.NaN : Number(key), 0);
  return fieldsOf(key).reduce((all, [name, value]) => (all + hashField(hashText(name), hashKey(value))) | 0, 0);
}

function hashColumn(column: Column): Int32Array {
  const hashes = new Int32Array(column.length);
  const { data } = column;
  if (data.type === 'text') {
    const { bytes, offsets } = data.dictionary;
    for (let row = 0; row < hashes.length; row++) {
      const code = data.values[row];
      hashes[row] = code < 0 ? hashKey(null) : hashBytes(bytes, offsets[code], offsets[code + 1]);
    }
  } else if (data.type === 'any') {
    for (let row = 0; row < hashes.length; row++) hashes[row] = hashKey(data.values[row]);
  } else {
    const numbers = column.numbers();
    for (let row = 0; row < hashes.length; row++) hashes[row] = hashNumber(numbers[row], 0);
  }
  return hashes;
}

function hashRows(frame: Frame): Int32Array {
  const hashes = new Int32Array(frame.numRows);
  frame.columns.forEach((name, index) => {
    const nameHash = hashText(name);
    const fields = hashColumn(frame.vectors[index]);
    for (let row = 0; row < hashes.length; row++) hashes[row] += hashField(nameHash, fields[row]);
  });
  return hashes;
}

export function partitionByHash(keys: Items, reducers: number): Int32Array {
  if (reducers === 1) return new Int32Array(keys.length);
  const partitions = keys instanceof Frame ? hashRows(keys) : hashColumn(keys);
  for (let row = 0; row < partitions.length; row++) partitions[row] = (partitions[row] >>> 1) % reducers;
  return partitions;
}
