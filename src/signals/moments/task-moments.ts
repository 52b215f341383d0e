import { deserialize, serialize } from 'node:v8';
import type { Items } from '../../frame/items';
import { KeyVal } from '../../frame/keyval';
import { decodeBatch, encodeBatch } from '../../job/wire';
import type { Extremes } from '../sentinels/watch';
import type { Accumulator, Saved } from './accumulator';

interface Trailer {
  readonly task: number;
  readonly keys: Items;
  readonly extremes: Extremes;
}

/** What one task has seen. `keys` has the key of each saved group. */
export type TaskMoments = Trailer & Saved;

/**
 * The moments are megabytes, and travel fastest as one column of numbers. After them come their bounds, the trailer
 * as bytes, and the number of those bytes. The trailer is `null` when the groups did not fit in memory.
 */
export function pack(accumulator: Accumulator, groups: readonly number[], trailer: Trailer | null): Float64Array {
  const bytes = serialize(trailer && { ...trailer, keys: encodeBatch(KeyVal.of(null, trailer.keys)) });
  const room = 2 * groups.length + Math.ceil(bytes.length / 8) + 1;
  const { doubles: saved, bounds } = accumulator.save(groups, room);
  const tail = new Uint8Array(saved.buffer, saved.byteOffset + 8 * (saved.length - room));
  tail.set(new Uint8Array(bounds.buffer));
  tail.set(bytes, bounds.byteLength);
  saved[saved.length - 1] = bytes.length;
  return saved;
}

export function unpack(saved: Float64Array): TaskMoments | null {
  const bytes = saved[saved.length - 1];
  const start = saved.byteOffset + 8 * (saved.length - 1 - Math.ceil(bytes / 8));
  const trailer: (Omit<Trailer, 'keys'> & { keys: Uint8Array }) | null = deserialize(
    new Uint8Array(saved.buffer, start, bytes).slice(),
  );
  if (!trailer) return null;
  const keys = decodeBatch(trailer.keys).valueItems;
  const words = 4 * keys.length;
  return { ...trailer, keys, doubles: saved, bounds: new Int32Array(saved.buffer, start - 4 * words, words) };
}
