import { allocateCentred, centreRows, startBlock } from './centre';
import {
  allocate,
  allocateZeroed,
  BUCKET_COUNT,
  BUCKET_WIDTH,
  blockRows,
  groupBytes,
  HEADER_BYTES,
  POSITION,
  panels,
  RECORD_BYTES,
  ROW_COUNT,
  ROW_ROOM,
  ROWS,
  rowBytes,
  setShape,
} from './layout';
import { addPairs, allocatePairs } from './pairs';
import { addRecord } from './records';
import { bucketAt, FINEST_WIDTH, keepWithinBounds } from './sketch';

export { allocate, bytesInUse, groupBytes } from './layout';
export { bucketBytes, mergeSketch } from './sketch';

// Each group collects its rows until it has a block. However the groups interleave, the work is then done on runs
// that are long enough for a matrix product.

const FIRST_ROOM: i32 = 2;

let isTimed = false;
/** Columns, as they arrive: the signals in whole panels, the times, and the group of each row. */
let inbox: i32 = 0;
let inboxStride: i32 = 0;

/** Starts afresh, and gives the address of the inbox. Unless the rows are `timed`, their position is their time. */
export function start(signals: i32, leads: i32, partnersFrom: i32, timed: bool, stride: i32): i32 {
  setShape(signals, leads, partnersFrom);
  isTimed = timed;
  inboxStride = stride;
  inbox = allocate((4 * panels + 2) * stride);
  memory.fill(inbox + signals * stride, 0, (4 * panels - signals) * stride);
  allocateCentred();
  allocatePairs();
  return inbox;
}

/** `position` is the number of rows that the group has had elsewhere. */
export function newGroup(position: f64): i32 {
  const group = allocateZeroed(groupBytes());
  store<f64>(group, position, POSITION);
  store<f64>(group, FINEST_WIDTH, BUCKET_WIDTH);
  return group;
}

export function clearGroup(group: i32): void {
  store<f64>(group, 0, POSITION);
  store<f64>(group, FINEST_WIDTH, BUCKET_WIDTH);
  store<i32>(group, 0, BUCKET_COUNT);
  memory.fill(group + HEADER_BYTES, 0, groupBytes() - HEADER_BYTES);
}

export function mergeRecords(group: i32, other: i32): void {
  store<f64>(group, load<f64>(group, POSITION) + load<f64>(other, POSITION), POSITION);
  for (let at = HEADER_BYTES; at < groupBytes(); at += RECORD_BYTES) addRecord(group + at, other + at);
}

/** Adds the rows that a group has collected to its moments and its sketch. */
export function settle(group: i32): void {
  const rows = load<i32>(group, ROWS);
  const count = load<i32>(group, ROW_COUNT);
  if (count == 0) return;
  const position = load<f64>(group, POSITION);
  const step = rowBytes;
  const times = rows + step - 8;
  if (!isTimed) for (let row = 0; row < count; row++) store<f64>(times + row * step, position + row);
  startBlock(rows, count);
  for (let from = 0, to = 0; from < count; from = to) {
    const perWidth = 1 / load<f64>(group, BUCKET_WIDTH);
    const index = floor(load<f64>(times + from * step) * perWidth);
    do to++;
    while (to < count && floor(load<f64>(times + to * step) * perWidth) == index);
    // Rows without a time share the first bucket.
    centreRows(rows, from, to, bucketAt(group, F64.isFinite(index) ? index : -Infinity) + 8);
    keepWithinBounds(group);
  }
  addPairs(group, rows, count);
  store<f64>(group, position + count, POSITION);
  store<i32>(group, 0, ROW_COUNT);
}

/** A group's room grows with its rows, so that a million small groups stay small. */
function makeRoom(group: i32): void {
  const room = load<i32>(group, ROW_ROOM);
  if (room == blockRows) {
    settle(group);
    return;
  }
  const larger = room == 0 ? FIRST_ROOM : room == FIRST_ROOM ? 8 * FIRST_ROOM : blockRows;
  const rows = allocate(larger * rowBytes);
  memory.copy(rows, load<i32>(group, ROWS), room * rowBytes);
  store<i32>(group, rows, ROWS);
  store<i32>(group, larger, ROW_ROOM);
}

/** Hands the first `count` rows of the inbox to their groups. */
export function addInbox(count: i32): void {
  const stride = inboxStride;
  const step = rowBytes;
  const owners = inbox + (4 * panels + 1) * stride;
  for (let row = 0; row < count; row++) {
    const group = load<i32>(owners + (row << 2));
    if (load<i32>(group, ROW_COUNT) == load<i32>(group, ROW_ROOM)) makeRoom(group);
    const held = load<i32>(group, ROW_COUNT);
    store<i32>(group, held + 1, ROW_COUNT);
    let to = load<i32>(group, ROWS) + held * step;
    let from = inbox + (row << 3);
    const end = to + step - 8;
    do {
      v128.store(to, v128.load64_lane(from + stride, v128.load64_zero(from), 1));
      v128.store(to, v128.load64_lane(from + 3 * stride, v128.load64_zero(from + 2 * stride), 1), 16);
      from += 4 * stride;
      to += 32;
    } while (to < end);
    store<u64>(to, load<u64>(from));
  }
}
