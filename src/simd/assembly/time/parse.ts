// Dates and times as loggers write them: three parts of a date, then perhaps a clock, AM or PM, and an offset.

import { dayNumber, fullYear } from './calendar';
import { plainClock } from './plain-clock';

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
const UPPER_Z = 90;
const LOWER_Z = 122;
const MONTH_NAMES = 'january february march april may june july august september october november december ';

/** Whether the last time that was parsed named its offset from UTC. */
export let hadOffset = false;

let cursor: usize = 0;
let limit: usize = 0;
/** Of the last number that was taken; 0 for the name of a month. */
let digitCount: u32 = 0;

// Neighbouring rows mostly share their date, so the last ten-byte date is remembered.
let knownHead: u64 = 0;
let knownTail: u32 = u32.MAX_VALUE;
let knownDay: f64 = NaN;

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

function takeDate(order: i32): f64 {
  const first = takeDatePart();
  const firstDigits = digitCount;
  const separator = peek();
  if (separator != MINUS && separator != SLASH && separator != POINT && separator != SPACE) return NaN;
  cursor++;
  const second = takeDatePart();
  const secondDigits = digitCount;
  if (separator == SPACE) take(COMMA);
  if (!take(separator) || secondDigits > 2) return NaN;
  const third = takeNumber(4);
  if (firstDigits == 0) return secondDigits == 0 ? NaN : dayNumber(fullYear(third, digitCount), first, second);
  if (separator == SPACE && secondDigits != 0) return NaN;
  if (firstDigits > 2 || order == YEAR_FIRST) {
    return digitCount > 2 ? NaN : dayNumber(fullYear(first, firstDigits), second, third);
  }
  if (secondDigits == 0 || order == DAY_FIRST) return dayNumber(fullYear(third, digitCount), second, first);
  return order == MONTH_FIRST ? dayNumber(fullYear(third, digitCount), first, second) : NaN;
}

function takeSixtieths(): i32 {
  const value = inline.always(takeNumber(2));
  return digitCount == 2 ? value : 99;
}

/** Milliseconds since midnight. */
function takeClock(): f64 {
  let hour = inline.always(takeNumber(2));
  const separator = inline.always(peek());
  if (hour < 0 || (separator != COLON && separator != POINT)) return NaN;
  cursor++;
  const minute = inline.always(takeSixtieths());
  let second = 0;
  let nanoseconds = 0;
  if (inline.always(take(separator))) {
    second = inline.always(takeSixtieths());
    if (cursor < limit && (take(POINT) || take(COMMA))) {
      nanoseconds = takeNumber(9);
      if (nanoseconds < 0) return NaN;
      for (let digits = digitCount; digits < 9; digits++) nanoseconds *= 10;
      while (peek() - ZERO <= 9) cursor++;
    }
  } else if (separator == POINT) {
    return NaN;
  }
  if (cursor + 1 < limit) {
    take(SPACE);
    const isAfternoon = takeWord('pm');
    if (isAfternoon || takeWord('am')) {
      if (hour > 12) return NaN;
      hour = (hour % 12) + (isAfternoon ? 12 : 0);
    }
  }
  const seconds = 3600 * hour + 60 * minute + second;
  // 24:00 ends a day, and second 60 is a leap second.
  if (minute > 59 || second > 60 || seconds > 86400) return NaN;
  return 1000 * (seconds as f64) + (nanoseconds as f64) / 1e6;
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
  const head = load<u64>(start);
  const tail = (load<u16>(start, 8) as u32) | (order << 16);
  const isKnownDay = head == knownHead && tail == knownTail;
  const between = load<u8>(start, 10);
  if (isKnownDay && end - start >= 19 && (between == UPPER_T || between == SPACE)) {
    hadOffset = load<u8>(end - 1) == UPPER_Z;
    const clock = inline.always(plainClock(start + 11, ((end - start) as u32) - 11 - u32(hadOffset)));
    if (clock >= 0) return 86400000 * knownDay + (clock as f64);
  }
  limit = end;
  hadOffset = false;
  let day = knownDay;
  cursor = start + 10;
  if (cursor > end || !isKnownDay) {
    cursor = start;
    day = takeDate(order);
    if (F64.isNaN(day)) return NaN;
    if (cursor == start + 10) {
      knownHead = head;
      knownTail = tail;
      knownDay = day;
    }
  }
  let time = 86400000 * day;
  if (cursor == end) return time;
  // Web servers put a colon after 10/Oct/2000. In syslog's `Dec 10 07:07:38`, what comes before it is no year.
  const isWebDate = cursor == start + 11 && digitCount == 4;
  if (!take(UPPER_T) && !take(SPACE) && !take(COMMA) && !(isWebDate && take(COLON))) return NaN;
  while (inline.always(peek()) == SPACE) cursor++;
  time += inline.always(takeClock());
  if (cursor == end) return time;
  hadOffset = true;
  time -= takeOffset();
  return cursor == end ? time : NaN;
}
