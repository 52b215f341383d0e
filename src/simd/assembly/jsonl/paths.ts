// The tree of the keys seen so far. A node is the address of a record, which JavaScript reads and fills in too.

import { refuseDepth } from './tokens';

export const MOST_NODES: u32 = 1 << 16;
export const NODE_BYTES = 128;
const KEY_BYTES: u32 = 4 << 20;
const TABLE_SLOTS = 2 * MOST_NODES;

/** The bytes that followed this node's last value, up to the next value. They predict the next line. */
export const GAP = 0;
export const LONGEST_GAP: u32 = 64;
export const GAP_LENGTH = 64;
/** A bit for each of the gap's first 32 bytes. */
export const GAP_MASK = 68;
/** The node that the gap leads to; 0 while there is no prediction. */
export const GAP_TARGET = 72;
/** Whether the gap passes to the next item of an exploded array. */
export const GAP_ADVANCES = 76;
/** Set by JavaScript: the offset of the node's cell in a row. Cell 0 takes what has no column yet. */
export const CELL = 80;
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

function equalBytes(a: usize, b: usize): u32 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(a), v128.load(b)));
  return low | (i8x16.bitmask(i8x16.eq(v128.load(a, 16), v128.load(b, 16))) << 16);
}

/** Whether the bytes at `at` are those that followed this node's value the last time. */
export function repeatsGap(node: usize, at: usize): bool {
  const mask = load<u32>(node, GAP_MASK);
  if ((inline.always(equalBytes(node + GAP, at)) & mask) != mask || mask == 0) return false;
  const length = load<u32>(node, GAP_LENGTH);
  return length <= 32 || equalBytes(node + GAP + length - 32, at + length - 32) == u32.MAX_VALUE;
}

export function learnGap(node: usize, start: usize, end: usize, target: usize, advances: bool): void {
  const length = (end - start) as u32;
  if (length > LONGEST_GAP) return;
  for (let at: u32 = 0; at < length; at += 16) v128.store(node + GAP + at, v128.load(start + at));
  store<u32>(node, length, GAP_LENGTH);
  store<u32>(node, length >= 32 ? u32.MAX_VALUE : (1 << length) - 1, GAP_MASK);
  store<u32>(node, target, GAP_TARGET);
  store<u32>(node, u32(advances), GAP_ADVANCES);
}
