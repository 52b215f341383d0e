const WORD = 2 ** 32;

const wordsOf = (values: BigInt64Array | BigUint64Array): Int32Array =>
  new Int32Array(values.buffer, values.byteOffset, 2 * values.length);

/** The nearest doubles. Working on halves avoids a `BigInt` for each value. */
export function fromInt64(values: BigInt64Array | BigUint64Array): Float64Array {
  const words = wordsOf(values);
  const isSigned = values instanceof BigInt64Array;
  const numbers = new Float64Array(values.length);
  for (let at = 0; at < numbers.length; at++) {
    const high = words[2 * at + 1];
    numbers[at] = (isSigned ? high : high >>> 0) * WORD + (words[2 * at] >>> 0);
  }
  return numbers;
}

/** For whole numbers. NaN gives 0. */
export function toInt64(numbers: Float64Array): BigInt64Array {
  const values = new BigInt64Array(numbers.length);
  const words = wordsOf(values);
  for (let at = 0; at < numbers.length; at++) {
    words[2 * at] = numbers[at];
    words[2 * at + 1] = Math.floor(numbers[at] / WORD);
  }
  return values;
}

/** Milliseconds from a count of ticks, such as 1,000 to the millisecond, keeping the fraction. */
export function ticksToTime(ticks: bigint, perMillisecond: bigint): number {
  const whole = ticks / perMillisecond;
  return Number(whole) + Number(ticks - whole * perMillisecond) / Number(perMillisecond);
}

export function timeToTicks(time: number, perMillisecond: bigint): bigint {
  const whole = Math.trunc(time);
  return BigInt(whole) * perMillisecond + BigInt(Math.round((time - whole) * Number(perMillisecond)));
}
