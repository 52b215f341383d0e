// Dates and times as loggers write them: three parts of a date, then perhaps a clock, AM or PM, and an offset.

import { DAY_MS, dayNumber, daysIn, fullYear } from './calendar';

/** How to read a date whose year does not come first in four digits. With 0, such a date is refused. */
const DAY_FIRST = 1;
const MONTH_FIRST = 2;
const YEAR_FIRST = 3;

const SPACE = 32;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const SLASH = 47;
const ZERO = 48;
const COLON = 58;
const UPPER_T = 84;
const LOWER_Z = 122;
const MONTH_NAMES = 'january february march april may june july august september october november december ';

/** Finer ones are below what a double holds of any date. */
export const FRACTION_DIGITS: u32 = 8;
export const FRACTION_UNITS_PER_MS: f64 = 1e5;

export const DAY = 0;
const HOUR = 1;
const MINUTE = 2;
const SECOND = 3;
export const FRACTION = 4;
/** For each of those parts of the last time, the addresses at which its digits start and end. */
export const PLACES = memory.data(8 * (FRACTION + 1), 8);

// Of the last time that was parsed.
export let hadOffset = false;
export let daysInMonth = 0;
/** Without the fraction of a second. */
export let wholeTime: f64 = 0;

let cursor: usize = 0;
let limit: usize = 0;
/** Of the last number that was taken; 0 for the name of a month. */
let digitCount: u32 = 0;
let fraction = 0;

function place(part: u32, end: usize, digits: u32): void {
  store<u32>(8 * part, end - digits, PLACES);
  store<u32>(8 * part, end, PLACES + 4);
}

function peek(): u32 {
  return cursor < limit ? load<u8>(cursor) : 0;
}

function take(byte: u32): bool {
  if (inline.always(peek()) != byte) return false;
  cursor++;
  return true;
}

/** Takes a word that is given in lower case, in either case. */
function takeWord(word: string): bool {
  if (cursor + word.length > limit) return false;
  for (let index = 0; index < word.length; index++) {
    if ((load<u8>(cursor + index) | 32) != word.charCodeAt(index)) return false;
  }
  cursor += word.length;
  return true;
}

/** -1 if there is no digit. */
function takeNumber(mostDigits: u32): i32 {
  const start = cursor;
  const end = min(limit, start + mostDigits);
  let at = start;
  let value = 0;
  for (; at < end && (load<u8>(at) as u32) - ZERO <= 9; at++) value = 10 * value + load<u8>(at) - ZERO;
  cursor = at;
  digitCount = (at - start) as u32;
  return at > start ? value : -1;
}

/** An English name, in full or cut to three letters or more. -1 if there is none. */
function takeMonthName(): i32 {
  let length = 0;
  while (cursor + length < limit && ((load<u8>(cursor + length) as u32) | 32) - 97 < 26) length++;
  for (let month = 1, at = 0; month <= 12 && length >= 3; month++) {
    let same = 0;
    while (same < length && MONTH_NAMES.charCodeAt(at + same) == (load<u8>(cursor + same) | 32)) same++;
    if (same == length) {
      cursor += length;
      return month;
    }
    while (MONTH_NAMES.charCodeAt(at) != SPACE) at++;
    at++;
  }
  return -1;
}

function takeDatePart(): i32 {
  const value = takeNumber(4);
  return value >= 0 ? value : takeMonthName();
}

function dateOf(year: i32, month: i32, day: i32, dayEnd: usize, dayDigits: u32): f64 {
  place(DAY, dayEnd, dayDigits);
  daysInMonth = daysIn(year, month);
  return day < 1 || day > daysInMonth ? NaN : DAY_MS * dayNumber(year, month, day);
}

function takeDate(order: i32): f64 {
  const first = takeDatePart();
  const firstDigits = digitCount;
  const firstEnd = cursor;
  const separator = peek();
  if (separator != MINUS && separator != SLASH && separator != POINT && separator != SPACE) return NaN;
  cursor++;
  const second = takeDatePart();
  const secondDigits = digitCount;
  const secondEnd = cursor;
  if (separator == SPACE) take(COMMA);
  if (!take(separator) || secondDigits > 2) return NaN;
  const third = takeNumber(4);
  const year = fullYear(third, digitCount);
  if (firstDigits == 0) return secondDigits == 0 ? NaN : dateOf(year, first, second, secondEnd, secondDigits);
  if (separator == SPACE && secondDigits != 0) return NaN;
  if (firstDigits > 2 || order == YEAR_FIRST) {
    return digitCount > 2 ? NaN : dateOf(fullYear(first, firstDigits), second, third, cursor, digitCount);
  }
  if (secondDigits == 0 || order == DAY_FIRST) return dateOf(year, second, first, firstEnd, firstDigits);
  return order == MONTH_FIRST ? dateOf(year, first, second, secondEnd, secondDigits) : NaN;
}

function takeSixtieths(): i32 {
  const value = inline.always(takeNumber(2));
  return digitCount == 2 ? value : 99;
}

function takeFraction(): bool {
  const start = cursor;
  fraction = takeNumber(FRACTION_DIGITS);
  for (let digits = digitCount; digits < FRACTION_DIGITS; digits++) fraction *= 10;
  while (peek() - ZERO <= 9) cursor++;
  place(FRACTION, cursor, (cursor - start) as u32);
  return cursor > start;
}

/** Milliseconds since midnight, in whole seconds. */
function takeClock(): f64 {
  let hour = inline.always(takeNumber(2));
  place(HOUR, cursor, digitCount);
  const separator = inline.always(peek());
  if (hour < 0 || (separator != COLON && separator != POINT)) return NaN;
  cursor++;
  const minute = inline.always(takeSixtieths());
  place(MINUTE, cursor, 2);
  let second = 0;
  if (inline.always(take(separator))) {
    second = inline.always(takeSixtieths());
    place(SECOND, cursor, 2);
    if (cursor < limit && (take(POINT) || take(COMMA)) && !takeFraction()) return NaN;
  } else if (separator == POINT) {
    return NaN;
  }
  if (cursor + 1 < limit) {
    take(SPACE);
    const isAfternoon = takeWord('pm');
    if (isAfternoon || takeWord('am')) {
      if (hour > 12) return NaN;
      hour = (hour % 12) + (isAfternoon ? 12 : 0);
      // The digits of such an hour do not count up with it.
      place(HOUR, 0, 0);
    }
  }
  const seconds = 3600 * hour + 60 * minute + second;
  // 24:00 ends a day, and second 60 is a leap second.
  if (minute > 59 || second > 60 || seconds > 86400) return NaN;
  return 1000 * (seconds as f64);
}

/** Milliseconds ahead of UTC. */
function takeOffset(): f64 {
  take(SPACE);
  if ((peek() | 32) == LOWER_Z) {
    cursor++;
    return 0;
  }
  if ((takeWord('utc') || takeWord('gmt')) && cursor == limit) return 0;
  const isBehind = take(MINUS);
  if (!isBehind && !take(PLUS)) return NaN;
  const hours = takeNumber(2);
  const minutes = take(COLON) || cursor < limit ? takeSixtieths() : 0;
  if (hours < 0 || hours > 23 || minutes > 59) return NaN;
  return (isBehind ? -60000.0 : 60000.0) * ((60 * hours + minutes) as f64);
}

/** Milliseconds since 1970, reading a time with no offset as UTC. NaN if the text is no time. */
export function parseTime(start: usize, end: usize, order: i32): f64 {
  cursor = start;
  limit = end;
  hadOffset = false;
  fraction = 0;
  for (let part = HOUR; part <= FRACTION; part++) place(part, 0, 0);
  wholeTime = takeDate(order);
  if (cursor == end || F64.isNaN(wholeTime)) return wholeTime;
  // Web servers put a colon after 10/Oct/2000. In syslog's `Dec 10 07:07:38`, what comes before it is no year.
  const isWebDate = cursor == start + 11 && digitCount == 4;
  if (!take(UPPER_T) && !take(SPACE) && !take(COMMA) && !(isWebDate && take(COLON))) return NaN;
  while (inline.always(peek()) == SPACE) cursor++;
  wholeTime += inline.always(takeClock());
  hadOffset = cursor < end;
  if (hadOffset) wholeTime -= takeOffset();
  return cursor == end ? wholeTime + (fraction as f64) / FRACTION_UNITS_PER_MS : NaN;
}
