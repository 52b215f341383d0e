// Keeps the lowest few distinct values of a signal with their counts, and the same for its negation.
// A list is KEPT entries of a value and a count (both f64), in rising order. A count of 0 marks a free entry.

const KEPT: i32 = 4;
/** Few enough values that most strips hold none of the outermost, and cost a single pass. */
const STRIP_BYTES: i32 = 2048;
const LIST_BYTES: i32 = KEPT * 16;

export { heapStart } from '../heap';

/** A value that is too high for the list is dropped. */
export function insert(list: i32, value: f64, count: f64): void {
  for (let entry = list; entry < list + LIST_BYTES; entry += 16) {
    if (load<f64>(entry, 8) > 0 && load<f64>(entry) < value) continue;
    if (load<f64>(entry, 8) == 0 || load<f64>(entry) > value) {
      for (let at = list + LIST_BYTES - 16; at > entry; at -= 16) v128.store(at, v128.load(at - 16));
      store<f64>(entry, value);
      store<f64>(entry, 0, 8);
    }
    store<f64>(entry, load<f64>(entry, 8) + count, 8);
    return;
  }
}

function lowerLane(lanes: v128): f64 {
  return min(f64x2.extract_lane(lanes, 0), f64x2.extract_lane(lanes, 1));
}

/** Takes `lowest` and the values above it in turn, each pass counting one value and finding the next. */
function takeLowest(list: i32, start: i32, end: i32, sign: f64, lowest: f64): void {
  const signs = f64x2.splat(sign);
  const none = f64x2.splat(Infinity);
  const last = list + LIST_BYTES - 16;
  while (load<f64>(last, 8) == 0 || lowest <= load<f64>(last)) {
    const current = f64x2.splat(lowest);
    let counts = i64x2.splat(0);
    let next = none;
    let afterNext = none;
    for (let at = start; at < end; at += 32) {
      const a = f64x2.mul(v128.load(at), signs);
      const b = f64x2.mul(v128.load(at, 16), signs);
      counts = i64x2.sub(counts, i64x2.add(f64x2.eq(a, current), f64x2.eq(b, current)));
      // A value that has been taken becomes NaN, which `pmin` passes over.
      next = f64x2.pmin(next, v128.or(a, f64x2.le(a, current)));
      afterNext = f64x2.pmin(afterNext, v128.or(b, f64x2.le(b, current)));
    }
    const count = i32x4.extract_lane(counts, 0) + i32x4.extract_lane(counts, 2);
    if (count > 0) insert(list, lowest, count);
    if (lowest == Infinity) return;
    lowest = lowerLane(f64x2.pmin(next, afterNext));
  }
}

function observeStrip(lists: i32, start: i32, end: i32): void {
  let lowA = f64x2.splat(Infinity);
  let lowB = lowA;
  let highA = f64x2.splat(-Infinity);
  let highB = highA;
  for (let at = start; at < end; at += 64) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    lowA = f64x2.pmin(f64x2.pmin(lowA, a), c);
    lowB = f64x2.pmin(f64x2.pmin(lowB, b), d);
    highA = f64x2.pmax(f64x2.pmax(highA, a), c);
    highB = f64x2.pmax(f64x2.pmax(highB, b), d);
  }
  takeLowest(lists, start, end, 1, lowerLane(f64x2.pmin(lowA, lowB)));
  takeLowest(lists + LIST_BYTES, start, end, -1, lowerLane(f64x2.neg(f64x2.pmax(highA, highB))));
}

/** Adds values to the two lists at `lists`. There must be room for eight more after them. */
export function observe(lists: i32, start: i32, count: i32): void {
  const end = start + (count << 3);
  for (let at = end; at < end + 64; at += 8) store<f64>(at, NaN);
  for (let at = start; at < end; at += STRIP_BYTES) observeStrip(lists, at, min(end, at + STRIP_BYTES));
}
