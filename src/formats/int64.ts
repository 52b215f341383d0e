// 64-bit integers to and from doubles. Working on halves avoids a `BigInt` for each value.

const WORD = 2 ** 32;

export type Int64Array = BigInt64Array | BigUint64Array;

const halvesOf = (values: Int64Array): Int32Array =>
  new Int32Array(values.buffer, values.byteOffset, 2 * values.length);

/** The nearest doubles. */
export function fromInt64(values: Int64Array): Float64Array {
  const halves = halvesOf(values);
  const isSigned = values instanceof BigInt64Array;
  const numbers = new Float64Array(values.length);
  for (let at = 0; at < numbers.length; at++) {
    const high = halves[2 * at + 1];
    numbers[at] = (isSigned ? high : high >>> 0) * WORD + (halves[2 * at] >>> 0);
  }
  return numbers;
}

/** Milliseconds from counts of ticks, such as 1,000 to the millisecond, keeping the fraction. */
export function ticksToTimes(ticks: BigInt64Array, perMillisecond: number): Float64Array {
  const halves = halvesOf(ticks);
  const times = fromInt64(ticks);
  for (let at = 0; perMillisecond > 1 && at < times.length; at++) {
    const whole = Math.trunc(times[at] / perMillisecond);
    // The remainder is small, so the low half alone gives it exactly.
    times[at] = whole + ((halves[2 * at] - Math.imul(whole, perMillisecond)) | 0) / perMillisecond;
  }
  return times;
}

/** The nearest counts of ticks. NaN gives 0. */
export function timesToTicks(times: Float64Array, perMillisecond: number): BigInt64Array {
  const ticks = new BigInt64Array(times.length);
  const halves = halvesOf(ticks);
  for (let at = 0; at < times.length; at++) {
    const whole = Math.trunc(times[at]);
    const rest = whole === times[at] ? 0 : Math.round((times[at] - whole) * perMillisecond);
    const low = (Math.imul(whole, perMillisecond) + rest) >>> 0;
    halves[2 * at] = low;
    halves[2 * at + 1] = Math.floor((whole * perMillisecond + rest - low) / WORD + 0.5);
  }
  return ticks;
}

export const hasLongIntegers = (numbers: Float64Array): boolean =>
  numbers.some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER);
