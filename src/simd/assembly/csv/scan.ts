// Finds the separators and line ends that are outside quotes, 64 bytes a step.

import { CR, ENDS, INPUT, isBlank, LF, LINES, MOST_FIELDS, NO_QUOTE, SPACE, TAB } from './layout';

/** `SPACE` stands for runs of spaces and tabs. */
export let separator = 0;
export let quote = NO_QUOTE;
/** What the last scan met. */
export let sawQuote = false;
export let sawQuotedLineEnd = false;

export function setDialect(separatorByte: i32, quoteByte: i32): void {
  separator = separatorByte;
  quote = quoteByte;
}

function bits(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = (i8x16.bitmask(a) | (i8x16.bitmask(b) << 16)) as u32;
  const high = (i8x16.bitmask(c) | (i8x16.bitmask(d) << 16)) as u32;
  return (low as u64) | ((high as u64) << 32);
}

function either(bytes: v128, first: v128, second: v128): v128 {
  return v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second));
}

/** Each bit becomes the parity of the bits up to it. */
function runningParity(mask: u64): u64 {
  let parity = mask ^ (mask << 1);
  parity ^= parity << 2;
  parity ^= parity << 4;
  parity ^= parity << 8;
  parity ^= parity << 16;
  return parity ^ (parity << 32);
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
function withoutStrayQuotes(block: usize, quotes: u64, startsInside: bool, afterQuote: u64): u64 {
  let real: u64 = 0;
  let inside = startsInside;
  for (let rest = quotes; rest != 0; rest &= rest - 1) {
    const bit = rest & (0 - rest);
    if (inside || (((real << 1) | afterQuote) & bit) != 0 || startsField(block + (ctz(rest) as usize))) {
      real |= bit;
      inside = !inside;
    }
  }
  return real;
}

function writeFour(entry: usize, block: usize, mask: u64): u64 {
  const second = mask & (mask - 1);
  const third = second & (second - 1);
  const fourth = third & (third - 1);
  store<u32>(entry, block + (ctz(mask) as usize), 4);
  store<u32>(entry, block + (ctz(second) as usize), 8);
  store<u32>(entry, block + (ctz(third) as usize), 12);
  store<u32>(entry, block + (ctz(fourth) as usize), 16);
  return fourth & (fourth - 1);
}

/** The entry for the lowest bit of `breaks`. */
function entryOfBreak(entry: usize, stops: u64, breaks: u64): usize {
  return entry + 4 * (popcnt(stops & (breaks ^ (breaks - 1))) as usize);
}

function scanBlocks(end: usize, mostLines: u32, runs: bool): usize {
  const separators = i8x16.splat(separator as i8);
  const others = i8x16.splat(TAB as i8);
  const feeds = i8x16.splat(LF as i8);
  const returns = i8x16.splat(CR as i8);
  const quotes = i8x16.splat(quote as i8);
  const quoting: u64 = quote == NO_QUOTE ? 0 : u64.MAX_VALUE;
  const lastEntry = ENDS + 4 * MOST_FIELDS;
  const lastLine = LINES + 4 * mostLines;
  let entry = ENDS;
  let line = LINES;
  // What the byte before the block was: inside quotes (all bits set), a field's end, a real quote.
  let inside: u64 = 0;
  let afterStop: u64 = 1;
  let afterQuote: u64 = 0;
  for (let block = INPUT; block < end && entry < lastEntry && line < lastLine; block += 64) {
    const a = v128.load(block);
    const b = v128.load(block, 16);
    const c = v128.load(block, 32);
    const d = v128.load(block, 48);
    let breaks = inline.always(
      bits(
        inline.always(either(a, feeds, returns)),
        inline.always(either(b, feeds, returns)),
        inline.always(either(c, feeds, returns)),
        inline.always(either(d, feeds, returns)),
      ),
    );
    let stops =
      breaks |
      inline.always(
        bits(i8x16.eq(a, separators), i8x16.eq(b, separators), i8x16.eq(c, separators), i8x16.eq(d, separators)),
      );
    if (runs) {
      stops |= inline.always(bits(i8x16.eq(a, others), i8x16.eq(b, others), i8x16.eq(c, others), i8x16.eq(d, others)));
    }
    const fieldStarts = (stops << 1) | afterStop;
    afterStop = stops >> 63;
    if (runs) stops = breaks | (stops & ~fieldStarts);

    let marks =
      quoting & inline.always(bits(i8x16.eq(a, quotes), i8x16.eq(b, quotes), i8x16.eq(c, quotes), i8x16.eq(d, quotes)));
    if ((marks | inside) != 0) {
      let quoted = inline.always(runningParity(marks)) ^ inside;
      if ((marks & quoted & ~(fieldStarts | (marks << 1) | afterQuote)) != 0) {
        marks = withoutStrayQuotes(block, marks, inside != 0, afterQuote);
        quoted = runningParity(marks) ^ inside;
      }
      inside = ((quoted as i64) >> 63) as u64;
      sawQuote = true;
      if ((breaks & quoted) != 0) sawQuotedLineEnd = true;
      stops &= ~quoted;
      breaks &= ~quoted;
    }
    afterQuote = marks >> 63;

    // More is written than is there, which costs less than a branch that is hard to predict.
    const count = popcnt(stops) as usize;
    let rest = inline.always(writeFour(entry + 16, block, inline.always(writeFour(entry, block, stops))));
    if (count > 8) {
      rest = inline.always(writeFour(entry + 32, block, rest));
      for (let next = entry + 48; rest != 0; next += 32) {
        rest = inline.always(writeFour(next + 16, block, inline.always(writeFour(next, block, rest))));
      }
    }
    store<u32>(line, inline.always(entryOfBreak(entry, stops, breaks)), 4);
    let laterBreaks = breaks & (breaks - 1);
    store<u32>(line, inline.always(entryOfBreak(entry, stops, laterBreaks)), 8);
    laterBreaks &= laterBreaks - 1;
    for (let next = line; laterBreaks != 0; next += 4, laterBreaks &= laterBreaks - 1) {
      store<u32>(next, inline.always(entryOfBreak(entry, stops, laterBreaks)), 12);
    }
    line += 4 * (popcnt(breaks) as usize);
    entry += 4 * count;
  }
  return min(line, lastLine);
}

/** Indexes `length` bytes of input, and returns the number of whole lines. CRLF ends a line and an empty one. */
export function scan(length: u32, mostLines: u32): u32 {
  const end = INPUT + length;
  sawQuote = false;
  sawQuotedLineEnd = false;
  store<u32>(ENDS, INPUT - 1);
  store<u32>(LINES, ENDS);
  let line =
    separator == SPACE
      ? inline.always(scanBlocks(end, mostLines, true))
      : inline.always(scanBlocks(end, mostLines, false));
  while (load<u32>(load<u32>(line)) >= (end as u32)) line -= 4;
  return ((line - LINES) >> 2) as u32;
}
