export const DAY_MS: f64 = 86400000;

/** 0 if there is no such month. */
export function daysIn(year: i32, month: i32): i32 {
  if (year < 0 || month < 1 || month > 12) return 0;
  if (month != 2) return 30 + ((month + (month >> 3)) & 1);
  return 28 + i32(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/** Days since 1970 in the Gregorian calendar, counted in years that start in March. */
export function dayNumber(year: i32, month: i32, day: i32): f64 {
  const years = year + 400 - i32(month < 3);
  const dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
  return (365 * years + years / 4 - years / 100 + years / 400 + dayOfYear - 719468 - 146097) as f64;
}

/** Two digits stand for 1969 to 2068, as in POSIX. */
export function fullYear(year: i32, digits: u32): i32 {
  if (digits == 2) return year + (year < 69 ? 2000 : 1900);
  return digits == 4 ? year : -1;
}
