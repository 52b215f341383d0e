// ISO 8601 in UTC, to the millisecond, or as much finer as the time needs.

import { eightDigits, MINUS, PLUS, putByte, putPadded, ZEROS } from './digits';

const DAY_MS: f64 = 86400000;
const ERA_DAYS = 146097;
/** Eras of 400 years start on the first of March. So many before the year 0 keep every count of days positive. */
const ERAS_BACK = 1000;
const DAYS_TO_1970 = 719468;
const COLON: u64 = 58;
const POINT = 46;
const UPPER_T = 84;
const UPPER_Z = 90;

/** Rows mostly share their day, so its text is kept. */
const DATE = memory.data(32, 16);
let knownDay: f64 = NaN;
let dateLength: u32 = 0;

function putDate(days: i32, at: usize): usize {
  const quarters = 4 * ((days + DAYS_TO_1970 + ERAS_BACK * ERA_DAYS) as u32) + 3;
  const inCentury = (quarters % ERA_DAYS) | 3;
  const fifths = 5 * ((inCentury % 1461) / 4) + 2;
  const fromMarch = fifths / 153;
  const year = ((100 * (quarters / ERA_DAYS) + inCentury / 1461) as i32) + i32(fromMarch >= 10) - 400 * ERAS_BACK;
  let end =
    year >= 0 && year <= 9999 ? putPadded(year, 4, at) : putPadded(abs(year), 6, putByte(year < 0 ? MINUS : PLUS, at));
  end = putPadded(((fromMarch + 2) % 12) + 1, 2, putByte(MINUS, end));
  return putByte(UPPER_T, putPadded((fifths % 153) / 5 + 1, 2, putByte(MINUS, end)));
}

export function putTime(time: f64, at: usize): usize {
  const whole = floor(time);
  const day = floor(whole / DAY_MS);
  if (day != knownDay) {
    dateLength = (putDate(day as i32, DATE) - DATE) as u32;
    knownDay = day;
  }
  v128.store(at, v128.load(DATE));
  const clock = (whole - day * DAY_MS) as i32 as u32;
  const seconds = clock / 1000;
  const spaced = 1000000 * (seconds / 3600) + 1000 * ((seconds / 60) % 60) + (seconds % 60);
  store<u64>(at + dateLength, inline.always(eightDigits(spaced)) | ZEROS | (COLON << 16) | (COLON << 40));
  let end = inline.always(putPadded(clock % 1000, 3, putByte(POINT, at + dateLength + 8)));
  if (time != whole) {
    const microseconds = nearest((time - whole) * 1e3);
    end =
      whole + microseconds / 1e3 == time
        ? putPadded(microseconds as u32, 3, end)
        : putPadded(min(999999, nearest((time - whole) * 1e6)) as u32, 6, end);
  }
  return putByte(UPPER_Z, end);
}
