// Lists the separators and line ends that are outside quotes.

import { CR, ENDS, INPUT, LF, LINES, MOST_FIELDS } from './layout';
import { breakCount, findStops, STRIP_BYTES, startMasks } from './masks';

const DISPLACED = memory.data(64);

/** Also set when the lines were too many to list. */
export let sawQuotedLineEnd = false;

/** Stores the positions of the lowest five bits, and returns the others. */
function writeFive(entry: usize, block: usize, mask: u64): u64 {
  store<u32>(entry, block + (ctz(mask) as usize), 4);
  let rest = mask & (mask - 1);
  store<u32>(entry, block + (ctz(rest) as usize), 8);
  rest &= rest - 1;
  store<u32>(entry, block + (ctz(rest) as usize), 12);
  rest &= rest - 1;
  store<u32>(entry, block + (ctz(rest) as usize), 16);
  rest &= rest - 1;
  store<u32>(entry, block + (ctz(rest) as usize), 20);
  return rest & (rest - 1);
}

/**
 * Appends the stops in `masks` after `lastEntry`, and returns the new last. For each block it writes `fives` times
 * five, there or not, which costs less than a branch that is hard to predict.
 */
function listStops(masks: usize, strip: usize, blocks: u32, lastEntry: usize, fives: u32): usize {
  let entry = lastEntry;
  let block = strip;
  let mask = masks;
  do {
    const stops = load<u64>(mask);
    let rest = inline.always(writeFive(entry, block, stops));
    if (fives > 1) rest = inline.always(writeFive(entry + 20, block, rest));
    if (fives > 2) rest = inline.always(writeFive(entry + 40, block, rest));
    if (rest != 0) {
      let next = entry + 20 * fives;
      do {
        rest = inline.always(writeFive(next, block, rest));
        next += 20;
      } while (rest != 0);
    }
    entry += 4 * (popcnt(stops) as u32);
    block += 64;
    mask += 8;
  } while (mask < masks + 8 * blocks);
  return entry;
}

function isLineEnd(entry: usize): bool {
  const byte = load<u8>(load<u32>(entry));
  return byte == LF || byte == CR;
}

/** With `mayGuess`, first looks for each line's end as many fields on as the last line had, and so may miss some. */
function listLines(lastEntry: usize, mostLines: u32, mayGuess: bool): u32 {
  const full: u32 = 4 * mostLines;
  let listed: u32 = 0;
  let stride: usize = 4;
  for (let before = ENDS; listed < full;) {
    let entry = before + stride;
    // A loop of its own for the usual case: right guesses, and LF.
    for (; entry <= lastEntry; entry += stride) {
      if (load<u8>(load<u32>(entry)) != LF) break;
      if (listed + 4 == full) break;
      listed += 4;
      store<u32>(listed, entry, LINES);
    }
    before = entry - stride;
    if (entry > lastEntry || !inline.always(isLineEnd(entry))) {
      entry = before + 4;
      while (entry <= lastEntry && !inline.always(isLineEnd(entry))) entry += 4;
      if (entry > lastEntry) break;
      if (mayGuess) stride = entry - before;
    }
    listed += 4;
    store<u32>(listed, entry, LINES);
    before = entry;
    if (load<u16>(load<u32>(entry)) != (CR | (LF << 8))) continue;
    if (entry == lastEntry) break;
    before += 4;
    listed += 4;
    store<u32>(listed, before, LINES);
  }
  return listed / 4;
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
  let usual: u32 = 0;
  for (let strip = INPUT; strip < end && entry < ENDS + 4 * MOST_FIELDS; strip += STRIP_BYTES) {
    const blocks = (min<u32>((end - strip) as u32, STRIP_BYTES) + 63) / 64;
    const masks = findStops(strip, blocks);
    const before = entry;
    if (usual <= 5) entry = inline.always(listStops(masks, strip, blocks, entry, 1));
    else if (usual <= 10) entry = inline.always(listStops(masks, strip, blocks, entry, 2));
    else entry = inline.always(listStops(masks, strip, blocks, entry, 3));
    usual = ((entry - before) as u32) / (4 * blocks) + 2;
  }
  memory.copy(end, DISPLACED, 64);
  // The guesses were right if they found a line for every LF and CR.
  let lineCount = listLines(entry, mostLines, true);
  if (lineCount != breakCount) lineCount = listLines(entry, mostLines, false);
  sawQuotedLineEnd = lineCount != breakCount;
  return min(lineCount, mostLines);
}
