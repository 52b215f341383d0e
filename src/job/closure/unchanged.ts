// Mutation is found by comparison after a task. Freezing would miss maps and typed arrays and name no variable,
// and proxies would slow every read.
import { types } from 'node:util';
import { crc32 } from 'node:zlib';
import { mutation } from './refusals';
import type { Part } from './shipment';

interface Watched {
  readonly value: object;
  readonly part: Part;
  readonly state: readonly unknown[];
}

const WATCHED_KINDS: readonly Part['kind'][] = ['function', 'copy', 'array', 'map', 'set', 'record', 'object'];

const watchedBy = new WeakMap<object, Watched[]>();

function copyState(value: object): unknown[] {
  if (types.isDate(value)) return [value.getTime()];
  if (types.isArrayBuffer(value)) return [crc32(new Uint8Array(value))];
  // Shared memory is there to be changed.
  if (!ArrayBuffer.isView(value) || types.isSharedArrayBuffer(value.buffer)) return [];
  return [crc32(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))];
}

/** What a value holds directly. The objects inside it are watched in their own right. */
function stateOf(value: object, { kind }: Part): readonly unknown[] {
  if (kind === 'copy') return copyState(value);
  if (kind === 'array') return value as unknown[];
  const state: unknown[] = [];
  if (kind === 'set') Set.prototype.forEach.call(value, (item) => state.push(item));
  if (kind === 'map') Map.prototype.forEach.call(value, (item, key) => state.push(key, item));
  for (const key of Reflect.ownKeys(value)) state.push(key, Object.getOwnPropertyDescriptor(value, key)?.value);
  return state;
}

export function watch(restored: object, parts: readonly Part[], values: readonly unknown[]): void {
  const watched: Watched[] = [];
  parts.forEach((part, position) => {
    const value = values[position] as object | undefined;
    if (value && WATCHED_KINDS.includes(part.kind)) watched.push({ value, part, state: [...stateOf(value, part)] });
  });
  watchedBy.set(restored, watched);
}

/** Throws a `TsmrError` that names the variable if anything that `restore` gave has been changed since. */
export function checkUnchanged(restored: Record<string, unknown>): void {
  for (const { value, part, state } of watchedBy.get(restored) ?? []) {
    const now = stateOf(value, part);
    let same = now.length === state.length;
    for (let i = 0; same && i < now.length; i++) same = Object.is(now[i], state[i]);
    if (!same) throw mutation(part.variable);
  }
}
