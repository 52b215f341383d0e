// Which kinds of value each key has had. What a malformed line adds is taken back.

import { KINDS, MOST_NODES } from './paths';

export const NUMBER = 1;
export const STRING = 2;
export const BOOLEAN = 4;
export const ARRAY = 8;
/** `null`, or an object or exploded array with nothing in it. */
export const NOTHING = 16;

const undoLog = heap.alloc(8 * 8 * MOST_NODES);

let undoEnd = undoLog;
/** Grows whenever a key gains a kind. */
export let kindChanges = 0;

export function addKind(node: usize, kind: u32): void {
  const kinds = load<u32>(node, KINDS);
  if (kinds & kind) return;
  store<u32>(undoEnd, node);
  store<u32>(undoEnd, kinds, 4);
  undoEnd += 8;
  kindChanges++;
  store<u32>(node, kinds | kind, KINDS);
}

export function keepKinds(): void {
  undoEnd = undoLog;
}

export function undoKinds(): void {
  for (; undoEnd > undoLog; undoEnd -= 8) store<u32>(load<u32>(undoEnd - 8), load<u32>(undoEnd - 4), KINDS);
}
