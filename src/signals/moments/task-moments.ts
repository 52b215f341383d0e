import { deserialize, serialize } from 'node:v8';
import type { Cell } from '../../frame/column';
import type { Extremes } from '../sentinels/watch';
import type { Accumulator, Saved } from './accumulator';

interface Trailer {
  readonly task: number;
  readonly keys: readonly Cell[];
  readonly extremes: Extremes;
}

/** What one task has seen. Group `i` has the key `keys[i]`. */
export type TaskMoments = Trailer & Saved;

/**
 * The moments are megabytes, and travel fastest as one column of numbers. After them come their bounds, the trailer
 * as bytes, and the number of those bytes. The trailer is `null` when the groups did not fit in memory.
 */
export function pack(accumulator: Accumulator, groups: readonly number[], trailer: Trailer | null): Float64Array {
  const bytes = serialize(trailer);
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
  const trailer: Trailer | null = deserialize(new Uint8Array(saved.buffer, start, bytes).slice());
  if (!trailer) return null;
  const words = 4 * trailer.keys.length;
  return { ...trailer, doubles: saved, bounds: new Int32Array(saved.buffer, start - 4 * words, words) };
}
