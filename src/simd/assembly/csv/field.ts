import { PENDING, ROWS, SPACE } from './layout';
import { quote } from './masks';

/** The entry that holds the position before the field; the next holds the one after it. */
export function entryOf(row: u32, field: u32): usize {
  return load<u32>(4 * row, ROWS) + 4 * field;
}

/** That of the next row. */
export function entryAfter(row: u32, field: u32): usize {
  return load<u32>(4 * row, ROWS + 4) + 4 * field;
}

/** The field without spaces and quotes around it: its start in the low half, and its end in the high half. */
export function bareField(entry: usize): u64 {
  let start = load<u32>(entry) + 1;
  let end = load<u32>(entry, 4);
  // Most fields start and end with a digit or a sign, and those come after the space and the usual quotes.
  if (min<i32>(load<u8>(start), load<u8>(end - 1)) <= max(SPACE, quote)) {
    while (load<u8>(start) == SPACE && start < end) start++;
    while (load<u8>(end - 1) == SPACE && start < end) end--;
    if (load<u8>(start) == quote && load<u8>(end - 1) == quote && end - start >= 2) {
      start++;
      end--;
    }
  }
  return (start as u64) | ((end as u64) << 32);
}

/**
 * Adds to the `left` rows that are pending those of a row and the next, if there is one, whose half of `faults` is
 * not zero. Returns how many are pending now.
 */
export function leaveFaulty(left: u32, row: u32, rowCount: u32, faults: v128): u32 {
  store<u32>(8 * left, row, PENDING);
  const next = left + u32(i64x2.extract_lane(faults, 0) != 0);
  store<u32>(8 * next, row + 1, PENDING);
  return next + (u32(i64x2.extract_lane(faults, 1) != 0) & u32(row + 1 < rowCount));
}
