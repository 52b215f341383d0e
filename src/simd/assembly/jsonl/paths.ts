// The tree of the keys seen so far. A node is the address of a record, which JavaScript reads and fills in too.

import { forgetGaps } from './gaps';
import { refuseDepth } from './tokens';

export const MOST_NODES: u32 = 1 << 16;
export const NODE_BYTES = 128;
const KEY_BYTES: u32 = 4 << 20;
const TABLE_SLOTS = 2 * MOST_NODES;

// A node starts with the record of a gap, which `gaps.ts` lays out.
/** Set by JavaScript: the offset of the node's cell in a row. Cell 0 takes what has no column yet. */
export const CELL = 112;
/** The kinds of value seen here, as bits. */
export const KINDS = 84;
export const PARENT = 88;
/** The key as it is spelled, with its quotes. An item of an exploded array has a length of 0. */
export const KEY = 92;
export const KEY_LENGTH = 96;
export const DEPTH = 100;
/** Set by JavaScript: whether an array here gives a row for each item. */
export const IS_EXPLODED = 104;
const TABLE_SLOT = 108;

const NODES = (heap.alloc(NODE_BYTES * (MOST_NODES + 1)) + NODE_BYTES - 1) & ~(NODE_BYTES - 1);
const table = heap.alloc(4 * TABLE_SLOTS);
const keys = heap.alloc(KEY_BYTES);

/** Holds the prediction for the start of a line. */
export const LINE_START = NODES;
/** The value that is a whole line. The nodes of keys follow it. */
export const ROOT = NODES + NODE_BYTES;

export let nodesEnd: usize = ROOT + NODE_BYTES;
export let isFull = false;
let keysUsed: u32 = 0;

export function forgetPaths(): void {
  for (let node = ROOT + NODE_BYTES; node < nodesEnd; node += NODE_BYTES) store<u32>(load<u32>(node, TABLE_SLOT), 0);
  memory.fill(NODES, 0, nodesEnd - NODES);
  nodesEnd = ROOT + NODE_BYTES;
  forgetGaps();
  keysUsed = 0;
  isFull = false;
}

function addNode(parent: usize, key: usize, length: u32, slot: usize): usize {
  const node = nodesEnd;
  const depth = load<u32>(parent, DEPTH) + 1;
  isFull = node >= NODES + NODE_BYTES * MOST_NODES || length > KEY_BYTES - keysUsed;
  if (isFull || refuseDepth(depth)) return 0;
  memory.copy(keys + keysUsed, key, length);
  store<u32>(node, parent, PARENT);
  store<u32>(node, keys + keysUsed, KEY);
  store<u32>(node, length, KEY_LENGTH);
  store<u32>(node, depth, DEPTH);
  store<u32>(node, slot, TABLE_SLOT);
  store<u32>(slot, node);
  keysUsed += length;
  nodesEnd += NODE_BYTES;
  return node;
}

/** Finds or makes the node. 0 past a limit. */
export function childOf(parent: usize, key: usize, length: u32): usize {
  let hash = (parent as u32) * 0x9e3779b1;
  for (let at = key; at < key + length; at++) hash = (hash ^ load<u8>(at)) * 0x01000193;
  hash ^= hash >> 15;
  while (true) {
    const slot = table + 4 * (hash++ & (TABLE_SLOTS - 1));
    const node = load<u32>(slot) as usize;
    if (node == 0) return addNode(parent, key, length, slot);
    if (load<usize>(node, PARENT) != parent || load<u32>(node, KEY_LENGTH) != length) continue;
    if (memory.compare(load<u32>(node, KEY), key, length) == 0) return node;
  }
}
