// A gap is the bytes that once followed a value of some key, up to the next value. They predict the next line.
// Each node holds one, and keys that optional fields follow have a chain of others.

const TEXT = 0;
const LONGEST_GAP: u32 = 64;
export const GAP_LENGTH = 64;
/** A bit for each of the gap's first 32 bytes; 0 while there is no prediction. */
const MASK = 68;
/** The node that the gap leads to. */
export const GAP_TARGET = 72;
/** Whether the gap passes to the next item of an exploded array. */
export const GAP_ADVANCES = 76;
const NEXT = 80;
const GAP_BYTES = 96;

const LONGEST_CHAIN = 6;
const POOL_BYTES = GAP_BYTES << 12;
const pool = heap.alloc(POOL_BYTES);
let poolUsed = 0;

/** Call when the nodes have been cleared. */
export function forgetGaps(): void {
  poolUsed = 0;
}

function equalBytes(a: usize, b: usize): u32 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(a), v128.load(b)));
  return low | (i8x16.bitmask(i8x16.eq(v128.load(a, 16), v128.load(b, 16))) << 16);
}

/** The node's gap that the bytes at `at` repeat, or 0. */
export function knownGap(node: usize, at: usize): usize {
  let gap = node;
  do {
    const mask = load<u32>(gap, MASK);
    if ((inline.always(equalBytes(gap + TEXT, at)) & mask) == mask && mask != 0) {
      const length = load<u32>(gap, GAP_LENGTH);
      if (length <= 32 || equalBytes(gap + TEXT + length - 32, at + length - 32) == u32.MAX_VALUE) break;
    }
    gap = load<u32>(gap, NEXT);
  } while (gap != 0);
  return gap;
}

/** A new record at the end of the node's chain, or where there is no room, its first. */
function recordFor(node: usize): usize {
  let last = node;
  let count = 1;
  for (; load<u32>(last, NEXT) != 0; count++) last = load<u32>(last, NEXT);
  if (load<u32>(node, MASK) == 0 || count == LONGEST_CHAIN || poolUsed == POOL_BYTES) return node;
  const gap = pool + poolUsed;
  poolUsed += GAP_BYTES;
  store<u32>(gap, 0, NEXT);
  store<u32>(last, gap, NEXT);
  return gap;
}

export function learnGap(node: usize, start: usize, end: usize, target: usize, advances: bool): void {
  const length = (end - start) as u32;
  if (length > LONGEST_GAP || length == 0) return;
  const gap = recordFor(node);
  for (let at: u32 = 0; at < length; at += 16) v128.store(gap + TEXT + at, v128.load(start + at));
  store<u32>(gap, length, GAP_LENGTH);
  store<u32>(gap, length >= 32 ? u32.MAX_VALUE : (1 << length) - 1, MASK);
  store<u32>(gap, target, GAP_TARGET);
  store<u32>(gap, u32(advances), GAP_ADVANCES);
}
