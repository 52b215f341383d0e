// Turns a strip of the input into bit masks, one bit a byte and 64 bytes a block. Each step is a loop of its own,
// since short loops keep their values in registers and have no branches that depend on the data.

import { CR, INPUT, isBlank, LF, NO_QUOTE, SPACE, TAB } from './layout';

/** Small enough that a byte can count the line ends of its lane. */
export const STRIP_BYTES: u32 = 62 * 64;
/** Separators and line ends. */
export const STOPS = memory.data(STRIP_BYTES / 8, 64);
const QUOTES = memory.data(STRIP_BYTES / 8, 64);
const PARITIES = memory.data(STRIP_BYTES / 8, 64);
/** The bytes to compare with. As constants, V8 would build these vectors anew in every round of a loop. */
const WANTED = memory.data(64, 64);

/** `SPACE` stands for runs of spaces and tabs. */
export let separator = 0;
export let quote = NO_QUOTE;

// What the byte before the strip was: inside quotes (all bits set), a stop, a real quote, a blank or a line end.
let wasInside: u64 = 0;
let wasStop: u64 = 0;
let wasQuote: u64 = 0;
let wasGap: u64 = 0;
let stripHasQuote = false;

export function setDialect(separatorByte: i32, quoteByte: i32): void {
  separator = separatorByte;
  quote = quoteByte;
  v128.store(WANTED, i8x16.splat(separatorByte as i8));
  v128.store(WANTED, i8x16.splat(quoteByte as i8), 16);
  v128.store(WANTED, i8x16.splat(LF as i8), 32);
  v128.store(WANTED, i8x16.splat(CR as i8), 48);
}

export function startMasks(): void {
  wasInside = wasQuote = 0;
  wasStop = wasGap = 1;
}

function either(bytes: v128, first: v128, second: v128): v128 {
  return v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second));
}

/** Returns the number of LF and CR bytes. */
function classify(strip: usize, blocks: u32): u32 {
  const separators = v128.load(WANTED);
  const quotes = v128.load(WANTED, 16);
  const feeds = v128.load(WANTED, 32);
  const returns = v128.load(WANTED, 48);
  let anyQuote = i8x16.splat(0);
  let negatedCounts = i8x16.splat(0);
  for (let at = strip, mask: u32 = 0; mask < blocks * 8; at += 32, mask += 4) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    const firstBreaks = inline.always(either(first, feeds, returns));
    const secondBreaks = inline.always(either(second, feeds, returns));
    const firstQuotes = i8x16.eq(first, quotes);
    const secondQuotes = i8x16.eq(second, quotes);
    store<u16>(mask, i8x16.bitmask(v128.or(firstBreaks, i8x16.eq(first, separators))), STOPS);
    store<u16>(mask, i8x16.bitmask(v128.or(secondBreaks, i8x16.eq(second, separators))), STOPS + 2);
    store<u16>(mask, i8x16.bitmask(firstQuotes), QUOTES);
    store<u16>(mask, i8x16.bitmask(secondQuotes), QUOTES + 2);
    anyQuote = v128.or(anyQuote, v128.or(firstQuotes, secondQuotes));
    negatedCounts = i8x16.add(negatedCounts, i8x16.add(firstBreaks, secondBreaks));
  }
  stripHasQuote = quote != NO_QUOTE && v128.any_true(anyQuote);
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
function dropStrayQuotes(strip: usize, mask: u32): void {
  let real: u64 = 0;
  let inside = wasInside != 0;
  for (let rest = load<u64>(mask, QUOTES); rest != 0; rest &= rest - 1) {
    const bit = rest & (0 - rest);
    if (inside || (((real << 1) | wasQuote) & bit) != 0 || startsField(strip + 8 * mask + (ctz(rest) as usize))) {
      real |= bit;
      inside = !inside;
    }
  }
  store<u64>(mask, real, QUOTES);
  store<u64>(mask, i64x2.extract_lane(runningParity(i64x2.splat(real)), 0), PARITIES);
}

/** Clears the stops inside quotes, up to the first block after `checked` that may have a stray quote. Returns it. */
function clearQuotedStops(from: u32, end: u32, checked: u32): u32 {
  let inside = wasInside;
  let afterStop = wasStop;
  let afterQuote = wasQuote;
  let mask = from;
  for (; mask < end; mask += 8) {
    const quotes = load<u64>(mask, QUOTES);
    const stops = load<u64>(mask, STOPS);
    const quoted = load<u64>(mask, PARITIES) ^ inside;
    if ((quotes & quoted & ~(((stops | quotes) << 1) | afterStop | afterQuote)) != 0) {
      if (mask >= checked) break;
    }
    store<u64>(mask, stops & ~quoted, STOPS);
    inside = ((quoted as i64) >> 63) as u64;
    afterStop = stops >> 63;
    afterQuote = quotes >> 63;
  }
  wasInside = inside;
  wasStop = afterStop;
  wasQuote = afterQuote;
  return mask;
}

function applyQuotes(strip: usize, blocks: u32): void {
  const end = blocks * 8;
  for (let mask: u32 = 0; mask < end; mask += 16) {
    v128.store(mask, inline.always(runningParity(v128.load(mask, QUOTES))), PARITIES);
  }
  for (let mask = clearQuotedStops(0, end, 0); mask < end; mask = clearQuotedStops(mask, end, mask + 8)) {
    dropStrayQuotes(strip, mask);
  }
}

/** Fills `STOPS` with those outside quotes. Returns the number of LF and CR bytes, inside quotes or not. */
export function findStops(strip: usize, blocks: u32): u32 {
  const breaks = classify(strip, blocks);
  if (separator == SPACE) joinBlanks(strip, blocks);
  if (stripHasQuote || wasInside != 0) {
    applyQuotes(strip, blocks);
  } else {
    wasStop = load<u64>(8 * (blocks - 1), STOPS) >> 63;
    wasQuote = 0;
  }
  return breaks;
}
