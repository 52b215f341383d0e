// Turns a strip of the input into bit masks, one bit a byte and 64 bytes a block. Each step is a loop of its own,
// since short loops keep their values in registers and have no branches that depend on the data.

import { CR, INPUT, isBlank, LF, NO_QUOTE, SPACE, TAB } from './layout';

/** Small enough that a byte can count the line ends of its lane. */
export const STRIP_BYTES: u32 = 62 * 64;
/** Separators and line ends. Like the quotes, they come after the last mask of the strip before. */
const STOPS: usize = memory.data(64 + STRIP_BYTES / 8, 64) + 64;
const QUOTES = memory.data(64 + STRIP_BYTES / 8, 64) + 64;
const UNQUOTED_STOPS = memory.data(STRIP_BYTES / 8, 64);
/** The bytes to compare with. As constants, V8 would build these vectors anew in every round of a loop. */
const WANTED = memory.data(64, 64);

/** `SPACE` stands for runs of spaces and tabs. */
export let separator = 0;
export let quote = NO_QUOTE;

// What the byte before the strip was: inside quotes (all bits set), and a blank or a line end.
let wasInside: u64 = 0;
let wasGap: u64 = 0;
/** The LF and CR bytes so far, inside quotes or not. */
export let breakCount: u32 = 0;

export function setDialect(separatorByte: i32, quoteByte: i32): void {
  separator = separatorByte;
  quote = quoteByte;
  v128.store(WANTED, i8x16.splat(separatorByte as i8));
  v128.store(WANTED, i8x16.splat(quoteByte as i8), 16);
  v128.store(WANTED, i8x16.splat(LF as i8), 32);
  v128.store(WANTED, i8x16.splat(CR as i8), 48);
}

export function startMasks(): void {
  breakCount = 0;
  wasInside = 0;
  wasGap = 1;
  store<i64>(STOPS - 8, -1);
  store<i64>(QUOTES - 8, 0);
}

function either(bytes: v128, first: v128, second: v128): v128 {
  return v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second));
}

/** Writes the masks of the `nth` vector of a block, and returns its LF and CR bytes. */
function classifyVector(block: usize, mask: u32, nth: u32, stop: v128, quotes: v128, feeds: v128, returns: v128): v128 {
  const bytes = v128.load(block + 16 * nth);
  const breaks = inline.always(either(bytes, feeds, returns));
  store<u16>(mask + 2 * nth, i8x16.bitmask(v128.or(breaks, i8x16.eq(bytes, stop))), STOPS);
  store<u16>(mask + 2 * nth, i8x16.bitmask(i8x16.eq(bytes, quotes)), QUOTES);
  return breaks;
}

/** Returns the number of LF and CR bytes. */
function classify(strip: usize, blocks: u32): u32 {
  const stop = v128.load(WANTED);
  const quotes = v128.load(WANTED, 16);
  const feeds = v128.load(WANTED, 32);
  const returns = v128.load(WANTED, 48);
  let negatedCounts = i8x16.splat(0);
  for (let at = strip, mask: u32 = 0; mask < blocks * 8; at += 64, mask += 8) {
    const first = inline.always(classifyVector(at, mask, 0, stop, quotes, feeds, returns));
    const second = inline.always(classifyVector(at, mask, 1, stop, quotes, feeds, returns));
    const third = inline.always(classifyVector(at, mask, 2, stop, quotes, feeds, returns));
    const fourth = inline.always(classifyVector(at, mask, 3, stop, quotes, feeds, returns));
    negatedCounts = i8x16.add(negatedCounts, i8x16.add(i8x16.add(first, second), i8x16.add(third, fourth)));
  }
  const counts = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(i8x16.neg(negatedCounts)));
  return (
    i32x4.extract_lane(counts, 0) +
    i32x4.extract_lane(counts, 1) +
    i32x4.extract_lane(counts, 2) +
    i32x4.extract_lane(counts, 3)
  );
}

/** Of each run of spaces and tabs only the first is a stop, and none at the start of a line. */
function joinBlanks(strip: usize, blocks: u32): void {
  for (let block: u32 = 0; block < blocks; block++) {
    let blanks: u64 = 0;
    for (let part: u32 = 0; part < 64; part += 16) {
      const found = inline.always(
        either(v128.load(strip + 64 * block + part), v128.load(WANTED), i8x16.splat(TAB as i8)),
      );
      blanks |= (i8x16.bitmask(found) as u64) << (part as u64);
    }
    const gaps = load<u64>(8 * block, STOPS) | blanks;
    store<u64>(8 * block, gaps & ~(blanks & ((gaps << 1) | wasGap)), STOPS);
    wasGap = gaps >> 63;
  }
}

function anyQuote(blocks: u32): bool {
  let any = i8x16.splat(0);
  for (let mask: u32 = 0; mask < blocks * 8; mask += 16) any = v128.or(any, v128.load(mask, QUOTES));
  return v128.any_true(any);
}

/** Each bit becomes the parity of the bits up to it in its half. */
function runningParity(masks: v128): v128 {
  let parity = v128.xor(masks, i64x2.shl(masks, 1));
  parity = v128.xor(parity, i64x2.shl(parity, 2));
  parity = v128.xor(parity, i64x2.shl(parity, 4));
  parity = v128.xor(parity, i64x2.shl(parity, 8));
  parity = v128.xor(parity, i64x2.shl(parity, 16));
  return v128.xor(parity, i64x2.shl(parity, 32));
}

function startsField(at: usize): bool {
  for (let before = at - 1; before >= INPUT; before--) {
    const byte = load<u8>(before) as i32;
    if (byte == separator || byte == LF || byte == CR || (byte == TAB && separator == SPACE)) return true;
    if (!isBlank(byte)) return false;
  }
  return true;
}

/** A quote opens only at the start of a field, or as the second of a pair: the one in `5" pipe` is plain text. */
function dropStrayQuotes(strip: usize, blocks: u32, startsInside: bool): void {
  let inside = startsInside;
  for (let mask: u32 = 0; mask < blocks * 8; mask += 8) {
    const afterQuote = load<u64>(mask, QUOTES - 8) >> 63;
    let real: u64 = 0;
    for (let rest = load<u64>(mask, QUOTES); rest != 0; rest &= rest - 1) {
      const bit = rest & (0 - rest);
      if (inside || (((real << 1) | afterQuote) & bit) != 0 || startsField(strip + 8 * mask + (ctz(rest) as usize))) {
        real |= bit;
        inside = !inside;
      }
    }
    store<u64>(mask, real, QUOTES);
  }
}

/** Fills `UNQUOTED_STOPS` as if every quote were real. Returns whether one opens where it may be stray. */
function clearQuotedStops(blocks: u32, insideBefore: u64): bool {
  let inside = i64x2.splat(insideBefore);
  let doubtful = i64x2.splat(0);
  for (let mask: u32 = 0; mask < blocks * 8; mask += 16) {
    const quotes = v128.load(mask, QUOTES);
    const stops = v128.load(mask, STOPS);
    const parity = inline.always(runningParity(quotes));
    const isOdd = i32x4.shr_s(parity, 31);
    const flipped = v128.xor(parity, i64x2.shuffle(i64x2.splat(0), i32x4.shuffle(isOdd, isOdd, 1, 1, 1, 1), 0, 2));
    const quoted = v128.xor(flipped, inside);
    v128.store(mask, v128.andnot(stops, quoted), UNQUOTED_STOPS);
    const earlier = v128.or(v128.load(mask, QUOTES - 8), v128.load(mask, STOPS - 8));
    const mayOpen = v128.or(i64x2.shl(v128.or(quotes, stops), 1), i64x2.shr_u(earlier, 63));
    doubtful = v128.or(doubtful, v128.andnot(v128.and(quotes, quoted), mayOpen));
    inside = v128.xor(inside, i32x4.shr_s(i32x4.shuffle(flipped, flipped, 3, 3, 3, 3), 31));
  }
  wasInside = i64x2.extract_lane(inside, 0);
  return v128.any_true(doubtful);
}

/** Returns the address of the masks of the separators and line ends that are outside quotes. */
export function findStops(strip: usize, blocks: u32): usize {
  breakCount += classify(strip, blocks);
  if (separator == SPACE) joinBlanks(strip, blocks);
  const insideBefore = wasInside;
  const hasQuotes = insideBefore != 0 || (quote != NO_QUOTE && anyQuote(blocks));
  if (hasQuotes && clearQuotedStops(blocks, insideBefore)) {
    dropStrayQuotes(strip, blocks, insideBefore != 0);
    clearQuotedStops(blocks, insideBefore);
  }
  store<u64>(STOPS - 8, load<u64>(8 * blocks, STOPS - 8));
  store<u64>(QUOTES - 8, load<u64>(8 * blocks, QUOTES - 8));
  return hasQuotes ? UNQUOTED_STOPS : STOPS;
}
