// Numbers and times as ASCII, straight into a buffer. Each function returns where its text ends.

const ZERO = 48;
const DAY = 86_400_000;
const POWERS = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** The most that `putNumber` or `putTime` writes. */
export const LONGEST_DIGITS = 40;

export function putAscii(text: string, into: Buffer, at: number): number {
  for (let index = 0; index < text.length; index++) into[at + index] = text.charCodeAt(index);
  return at + text.length;
}

/** For a value below 2^31. */
function putPadded(value: number, width: number, into: Buffer, at: number): number {
  for (let place = at + width - 1, rest = value | 0; place >= at; place--) {
    const tens = (rest / 10) | 0;
    into[place] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  return at + width;
}

function putFraction(digits: number, width: number, mark: number, into: Buffer, at: number): number {
  into[at] = mark;
  let end = at + 1;
  const upper = width > 8 ? Math.floor(digits / 1e8) : 0;
  if (width > 8) end = putPadded(upper, width - 8, into, end);
  end = putPadded(digits - upper * 1e8, Math.min(width, 8), into, end);
  while (into[end - 1] === ZERO) end--;
  return end;
}

/**
 * As `String(value)` spells it. A decimal of at most 15 digits that reads back as the value is its shortest form,
 * so readings of that kind skip the general algorithm.
 */
export function putNumber(value: number, mark: number, into: Buffer, at: number): number {
  const size = Math.abs(value);
  if (size < 1e9 && (size >= 1e-4 || size === 0)) {
    const whole = size | 0;
    let width = 1;
    while (whole >= POWERS[width]) width++;
    let decimals = 4;
    let scaled = Math.floor(size * 1e4 + 0.5);
    if (scaled / 1e4 !== size) {
      decimals = whole === 0 ? 15 : 15 - width;
      scaled = Math.floor(size * POWERS[decimals] + 0.5);
    }
    if (scaled / POWERS[decimals] === size) {
      const isNegative = value < 0 || Object.is(value, -0);
      const end = putPadded(whole, width, into, isNegative ? putAscii('-', into, at) : at);
      return whole === size ? end : putFraction(scaled - whole * POWERS[decimals], decimals, mark, into, end);
    }
  }
  const text = String(value);
  const end = putAscii(text, into, at);
  const point = mark === 46 ? -1 : text.indexOf('.');
  if (point >= 0) into[at + point] = mark;
  return end;
}

let knownDay = Number.NaN;
let knownDate = '';

/** ISO 8601 in UTC, to the millisecond, or as much finer as the time needs. */
export function putTime(time: number, into: Buffer, at: number): number {
  const whole = Math.floor(time);
  const day = Math.floor(whole / DAY);
  if (day !== knownDay) {
    knownDate = new Date(day * DAY).toISOString().slice(0, -'00:00:00.000Z'.length);
    knownDay = day;
  }
  const clock = whole - day * DAY;
  let end = putPadded(clock / 3_600_000, 2, into, putAscii(knownDate, into, at));
  end = putPadded((clock % 3_600_000) / 60_000, 2, into, putAscii(':', into, end));
  end = putPadded((clock % 60_000) / 1000, 2, into, putAscii(':', into, end));
  end = putPadded(clock % 1000, 3, into, putAscii('.', into, end));
  if (time !== whole) {
    const micros = Math.round((time - whole) * 1e3);
    const isMicros = whole + micros / 1e3 === time;
    end = isMicros
      ? putPadded(micros, 3, into, end)
      : putPadded(Math.min(999_999, Math.round((time - whole) * 1e6)), 6, into, end);
  }
  return putAscii('Z', into, end);
}
