import { allocateCentred, centreRows, startBlock } from './centre';
import { allocateGaps } from './gaps';
import {
  allocate,
  allocateZeroed,
  BUCKET_COUNT,
  BUCKET_WIDTH,
  blockRows,
  GROUP_BYTES,
  HEADER_BYTES,
  POSITION,
  panels,
  RECORD_BYTES,
  ROW_COUNT,
  ROW_ROOM,
  ROWS,
  ROWS_SEEN,
  rowBytes,
  STATE,
  setShape,
  stateBytes,
} from './layout';
import { addPairs, allocatePairs } from './pairs';
import { addRecord } from './records';
import { bucketAt, bucketBytes, FINEST_WIDTH, keepWithinBounds, mergeSketch } from './sketch';

export { allocate, bytesInUse, stateBytes } from './layout';
export { bucketBytes } from './sketch';

// Each group collects its rows until it has a block. However the groups interleave, the work is then done on runs
// that are long enough for a matrix product.

const FIRST_ROOM: i32 = 2;
// What the rows are sketched along.
const NO_AXIS: i32 = 0;
const ROW_AXIS: i32 = 2;

let axis: i32 = NO_AXIS;
/** Takes the sums when there is no sketch. */
let unusedBucket: i32 = 0;
/** Columns, as they arrive: the signals in whole panels, the times, and the group of each row. */
let inbox: i32 = 0;
let inboxStride: i32 = 0;

/** Starts afresh, and gives the address of the inbox. */
export function start(signals: i32, leads: i32, partnersFrom: i32, stride: i32): i32 {
  setShape(signals, leads, partnersFrom);
  inboxStride = stride;
  inbox = allocate((4 * panels + 2) * stride);
  memory.fill(inbox + signals * stride, 0, (4 * panels - signals) * stride);
  unusedBucket = allocate(bucketBytes());
  allocateCentred();
  allocateGaps();
  allocatePairs();
  return inbox;
}

export function setAxis(chosen: i32): void {
  axis = chosen;
}

/** `position` is the number of rows that the group has had elsewhere. */
export function newGroup(position: f64): i32 {
  const group = allocateZeroed(GROUP_BYTES);
  store<f64>(group, position, POSITION);
  return group;
}

export function stateOf(group: i32): i32 {
  if (load<i32>(group, STATE) == 0) {
    store<i32>(group, allocateZeroed(stateBytes()), STATE);
    store<f64>(load<i32>(group, STATE), FINEST_WIDTH, BUCKET_WIDTH);
  }
  return load<i32>(group, STATE);
}

export function clearGroup(group: i32): void {
  const state = stateOf(group);
  store<i32>(group, 0, ROW_COUNT);
  store<f64>(state, 0, ROWS_SEEN);
  store<f64>(state, FINEST_WIDTH, BUCKET_WIDTH);
  store<i32>(state, 0, BUCKET_COUNT);
  memory.fill(state + HEADER_BYTES, 0, stateBytes() - HEADER_BYTES);
}

function centreAndSketch(state: i32, rows: i32, count: i32): void {
  const step = rowBytes;
  const times = rows + step - 8;
  for (let from = 0, to = 0; from < count; from = to) {
    const perWidth = 1 / load<f64>(state, BUCKET_WIDTH);
    const index = floor(load<f64>(times + from * step) * perWidth);
    do to++;
    while (to < count && floor(load<f64>(times + to * step) * perWidth) == index);
    // Rows without a time share the first bucket.
    centreRows(rows, from, to, bucketAt(state, F64.isFinite(index) ? index : -Infinity) + 8);
    keepWithinBounds(state);
  }
}

/** With many groups, a block has left the cache. These loads do not wait for each other, as those of the work would. */
function prefetch(from: i32, end: i32): void {
  let bits = 0;
  for (let at = from; at < end; at += 64) bits |= load<i32>(at);
  store<i32>(unusedBucket, bits);
}

/** Adds the rows that a group has collected to its moments and its sketch. */
export function settle(group: i32): void {
  const rows = load<i32>(group, ROWS);
  const count = load<i32>(group, ROW_COUNT);
  if (count == 0) return;
  const state = stateOf(group);
  const seen = load<f64>(state, ROWS_SEEN);
  if (axis == ROW_AXIS) {
    const position = load<f64>(group, POSITION) + seen;
    for (let row = 0; row < count; row++) store<f64>(rows + (row + 1) * rowBytes - 8, position + row);
  }
  prefetch(rows, rows + count * rowBytes);
  startBlock(rows, count);
  if (axis == NO_AXIS) centreRows(rows, 0, count, unusedBucket);
  else centreAndSketch(state, rows, count);
  addPairs(state, rows, count);
  store<f64>(state, seen + count, ROWS_SEEN);
  store<i32>(group, 0, ROW_COUNT);
}

/** A group's room grows with its rows, so that a million small groups stay small. */
function makeRoom(group: i32): void {
  const room = load<i32>(group, ROW_ROOM);
  if (room == blockRows) {
    settle(group);
    return;
  }
  const larger = max(FIRST_ROOM, 4 * room);
  const rows = allocate(larger * rowBytes);
  memory.copy(rows, load<i32>(group, ROWS), room * rowBytes);
  store<i32>(group, rows, ROWS);
  store<i32>(group, larger, ROW_ROOM);
}

/** Hands the first `count` rows of the inbox to their groups. */
export function addInbox(count: i32): void {
  const columns = inbox;
  const stride = inboxStride;
  const step = rowBytes;
  const owners = inbox + (4 * panels + 1) * stride;
  const width = step - 8;
  for (let row = 0; row < count;) {
    const group = load<i32>(owners + (row << 2));
    if (load<i32>(group, ROW_COUNT) == load<i32>(group, ROW_ROOM)) makeRoom(group);
    const before = row - load<i32>(group, ROW_COUNT);
    const last = min(count, before + load<i32>(group, ROW_ROOM));
    let to = load<i32>(group, ROWS) + (row - before) * step;
    // A run of one group's rows.
    do {
      let from = columns + (row << 3);
      const end = to + width;
      do {
        v128.store(to, v128.load64_lane(from + stride, v128.load64_zero(from), 1));
        v128.store(to, v128.load64_lane(from + 3 * stride, v128.load64_zero(from + 2 * stride), 1), 16);
        from += 4 * stride;
        to += 32;
      } while (to < end);
      store<u64>(to, load<u64>(from));
      to += 8;
    } while (++row < last && load<i32>(owners + (row << 2)) == group);
    store<i32>(group, row - before, ROW_COUNT);
  }
}

/** Makes room for up to a block of rows that a group has collected elsewhere, and gives its address. */
export function roomForRows(group: i32, count: i32): i32 {
  while (load<i32>(group, ROW_COUNT) + count > load<i32>(group, ROW_ROOM)) makeRoom(group);
  const held = load<i32>(group, ROW_COUNT);
  store<i32>(group, held + count, ROW_COUNT);
  return load<i32>(group, ROWS) + held * rowBytes;
}

/** Adds a state that was made elsewhere, and which its buckets follow. */
export function mergeState(group: i32, other: i32): void {
  settle(group);
  const state = stateOf(group);
  store<f64>(state, load<f64>(state, ROWS_SEEN) + load<f64>(other, ROWS_SEEN), ROWS_SEEN);
  for (let at = HEADER_BYTES; at < stateBytes(); at += RECORD_BYTES) addRecord(state + at, other + at);
  if (axis != NO_AXIS) mergeSketch(state, other, other + stateBytes());
}
