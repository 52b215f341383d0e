// Parquet's runs of small integers, each either one value repeated or groups of eight that are packed into bits.
// They hold dictionary codes, and the levels that say which rows have a value. Kernels run a little past both ends.

export const FREE = (__heap_base + 15) & ~15;

/** What `unpackRuns` gives when the bytes end before the values do. */
const CUT_SHORT: i32 = -1;

function fourAt(at: usize, bit: u32, width: u32, mask: v128): v128 {
  const first = load<u64>(at + (bit >> 3)) >> (bit & 7);
  const second = load<u64>(at + ((bit + 2 * width) >> 3)) >> ((bit + 2 * width) & 7);
  const pairs = i64x2(first, second);
  return v128.and(v128.shuffle<i32>(pairs, i64x2.shr_u(pairs, width), 0, 4, 2, 6), mask);
}

/** One load holds two values of up to 28 bits at any shift, or of 32, which are never shifted. */
export function unpackBits(start: usize, width: u32, out: usize, end: usize): void {
  const mask = i32x4.splat((((1 as u64) << width) - 1) as i32);
  for (let at = start, to = out; to < end; at += width, to += 32) {
    v128.store(to, inline.always(fourAt(at, 0, width, mask)));
    v128.store(to, inline.always(fourAt(at, 4 * width, width, mask)), 16);
  }
}

/** The greatest of the values, as far as a signed word holds it. */
function greatestOf(values: usize, end: usize): i32 {
  v128.store(end, i32x4.splat(0));
  let lanes = i32x4.splat(0);
  for (let at = values; at < end; at += 16) lanes = i32x4.max_u(lanes, v128.load(at));
  lanes = i32x4.max_u(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  lanes = i32x4.max_u(lanes, v128.shuffle<i32>(lanes, lanes, 1, 0, 3, 2));
  return min<u32>(i32x4.extract_lane(lanes, 0), i32.MAX_VALUE);
}

/** Writes `count` words, and returns the greatest. */
export function unpackRuns(start: usize, size: u32, width: u32, out: usize, count: u32): i32 {
  const outEnd = out + 4 * count;
  const end = (start + size) as u64;
  let at = start as u64;
  for (let to = out; to < outEnd;) {
    let header: u64 = 0;
    for (let shift: u64 = 0, byte = 128; byte >= 128; shift += 7) {
      if (at >= end || shift > 28) return CUT_SHORT;
      byte = load<u8>(at++ as usize);
      header |= ((byte & 127) as u64) << shift;
    }
    const isPacked = (header & 1) != 0;
    const length = min<u64>((header >> 1) << (isPacked ? 3 : 0), (outEnd - to) >> 2) as u32;
    if (at + (((isPacked ? (length as u64) : 1) * width + 7) >> 3) > end) return CUT_SHORT;
    if (isPacked) unpackBits(at as usize, width, to, to + 4 * length);
    else {
      const value = i32x4.splat((load<u64>(at as usize) & (((1 as u64) << width) - 1)) as i32);
      for (let done: u32 = 0; done < length; done += 4) v128.store(to + 4 * done, value);
    }
    at += isPacked ? (header >> 1) * width : (width + 7) >> 3;
    to += 4 * length;
  }
  return greatestOf(out, outEnd);
}

/** The double for each code. */
export function lookUp(dictionary: usize, codes: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++)
    store<u64>(out + 8 * row, load<u64>(dictionary + 8 * load<u32>(codes + 4 * row)));
}

/** Replaces levels with the numbers of the rows that are at the full level, and returns how many those are. */
export function rowsAtLevel(levels: usize, count: u32, full: u32): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const level = load<u32>(levels + 4 * row);
    store<u32>(levels + 4 * found, row);
    found += u32(level == full);
  }
  return found;
}
