// What the kernels of this module share: the shape of the job, the layout of a group and its state, and the memory.
// Signals are handled in panels of four, which is two vectors. The last panel is filled up with zeros.

// A group collects rows, and gets a state once it has had a block of them.
export const POSITION: i32 = 0;
export const ROW_COUNT: i32 = 8;
export const ROW_ROOM: i32 = 12;
export const ROWS: i32 = 16;
export const STATE: i32 = 20;
export const GROUP_BYTES: i32 = 24;

// A state is a header, then a record for each signal with itself, then a record for each pair.
export const ROWS_SEEN: i32 = 0;
export const BUCKET_WIDTH: i32 = 8;
export const BUCKET_COUNT: i32 = 16;
export const BUCKET_ROOM: i32 = 20;
export const BUCKETS: i32 = 24;
export const HEADER_BYTES: i32 = 64;
export const RECORD_BYTES: i32 = 64;

export let signals: i32 = 0;
export let panels: i32 = 0;
/** Signal `a` is paired with `b` when `a < leads`, `b >= partnersFrom` and `a < b`. */
export let leads: i32 = 0;
export let partnersFrom: i32 = 0;
let pairs: i32 = 0;
/** The rows that a group collects before they are added. More pairs make each addition dearer. */
export let blockRows: i32 = 0;
/** A row is its panels and then its time. */
export let rowBytes: i32 = 0;
let top: i32 = 0;

export function firstPartner(a: i32): i32 {
  return max(a + 1, partnersFrom);
}

/** Forgets everything that was allocated. */
export function setShape(signalCount: i32, leadCount: i32, firstOfPartners: i32): void {
  signals = signalCount;
  panels = (signals + 3) >> 2;
  leads = leadCount;
  partnersFrom = firstOfPartners;
  pairs = 0;
  for (let a = 0; a < leads; a++) pairs += signals - firstPartner(a);
  blockRows = pairs > 1000 ? 512 : 128;
  rowBytes = panels * 32 + 8;
  top = <i32>__heap_base;
}

/** Aligned to a cache line, and not cleared. */
export function allocate(bytes: i32): i32 {
  const start = (top + 63) & ~63;
  top = start + bytes;
  const lacking = (top >> 16) + 1 - memory.size();
  if (lacking > 0 && memory.grow(max(lacking, memory.size() >> 1)) < 0) unreachable();
  return start;
}

export function allocateZeroed(bytes: i32): i32 {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}

export function bytesInUse(): i32 {
  return top;
}

export function stateBytes(): i32 {
  return HEADER_BYTES + (signals + pairs) * RECORD_BYTES;
}
