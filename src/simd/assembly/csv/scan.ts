// Lists the separators and line ends that are outside quotes.

import { CR, ENDS, INPUT, LF, LINES, MOST_FIELDS } from './layout';
import { findStops, STOPS, STRIP_BYTES, startMasks } from './masks';

const DISPLACED = memory.data(64);

/** Also set when the lines were too many to list. */
export let sawQuotedLineEnd = false;

/** Stores the positions of the lowest three bits, and returns the others. */
function writeThree(entry: usize, block: usize, mask: u64): u64 {
  const second = mask & (mask - 1);
  const third = second & (second - 1);
  store<u32>(entry, block + (ctz(mask) as usize), 4);
  store<u32>(entry, block + (ctz(second) as usize), 8);
  store<u32>(entry, block + (ctz(third) as usize), 12);
  return third & (third - 1);
}

/**
 * Appends the strip's stops after `lastEntry`, and returns the new last. For each block it writes as many as are
 * `usual`, there or not, which costs less than a branch that is hard to predict.
 */
function listStops(strip: usize, blocks: u32, lastEntry: usize, usual: u32): usize {
  let entry = lastEntry;
  for (let mask: u32 = 0, block = strip; mask < blocks * 8; mask += 8, block += 64) {
    const stops = load<u64>(mask, STOPS);
    const count = popcnt(stops) as u32;
    let rest = inline.always(writeThree(entry + 12, block, inline.always(writeThree(entry, block, stops))));
    for (let written: u32 = 6; written < max(count, usual); written += 6) {
      const next = entry + 4 * written;
      rest = inline.always(writeThree(next + 12, block, inline.always(writeThree(next, block, rest))));
    }
    entry += 4 * count;
  }
  return entry;
}

function isLineEnd(entry: usize): bool {
  const byte = load<u8>(load<u32>(entry));
  return byte == LF || byte == CR;
}

/** With `mayGuess`, first looks for each line's end as many fields on as the last line had, and so may miss some. */
function listLines(lastEntry: usize, mostLines: u32, mayGuess: bool): u32 {
  let count: u32 = 0;
  let stride: usize = 4;
  for (let before = ENDS; before < lastEntry && count < mostLines; ) {
    let entry = before + stride;
    if (entry > lastEntry || !inline.always(isLineEnd(entry))) {
      entry = before + 4;
      while (entry <= lastEntry && !inline.always(isLineEnd(entry))) entry += 4;
      if (entry > lastEntry) break;
      if (mayGuess) stride = entry - before;
    }
    store<u32>(4 * ++count, entry, LINES);
    if (load<u16>(load<u32>(entry)) == (CR | (LF << 8)) && entry < lastEntry) {
      entry += 4;
      store<u32>(4 * ++count, entry, LINES);
    }
    before = entry;
  }
  return count;
}

/** Indexes `length` bytes of input, and returns the number of whole lines. CRLF ends a line and an empty one. */
export function scan(length: u32, mostLines: u32): u32 {
  const end = INPUT + length;
  memory.copy(DISPLACED, end, 64);
  memory.fill(end, 0x30, 64);
  store<u32>(ENDS, INPUT - 1);
  store<u32>(LINES, ENDS);
  startMasks();
  let entry = ENDS;
  let breaks: u32 = 0;
  let usual: u32 = 0;
  for (let strip = INPUT; strip < end && entry < ENDS + 4 * MOST_FIELDS; strip += STRIP_BYTES) {
    const blocks = (min<u32>((end - strip) as u32, STRIP_BYTES) + 63) / 64;
    breaks += findStops(strip, blocks);
    const before = entry;
    entry = listStops(strip, blocks, entry, usual);
    usual = ((entry - before) as u32) / (4 * blocks) + 2;
  }
  memory.copy(end, DISPLACED, 64);
  // The guesses were right if they found a line for every LF and CR.
  let lineCount = listLines(entry, mostLines, true);
  if (lineCount != breaks) lineCount = listLines(entry, mostLines, false);
  sawQuotedLineEnd = lineCount != breaks;
  return min(lineCount, mostLines);
}
