// The shortest decimal that reads back as a double, and of those the nearest: Raffaello Giulietti's Schubfach method.

import { upperProduct } from '../fields/scale';

export const LEAST_POWER = -292;
export const GREATEST_POWER = 324;
/** Filled in by JavaScript: the top 128 bits of each power of ten, rounded up, with the lower half first. */
export const POWERS = memory.data(16 * (GREATEST_POWER - LEAST_POWER + 1), 16);

/** The power of ten that goes with the digits that were last found. */
export let exponent = 0;

/** The top word of the product, made odd if anything of weight was cut off. */
function scaled(power: usize, factor: u64): u64 {
  const high = load<u64>(power, 8);
  const carried = inline.always(upperProduct(load<u64>(power), factor));
  const middle = high * factor + carried;
  return (inline.always(upperProduct(high, factor)) + u64(middle < carried)) | u64(middle > 1);
}

/** For a finite double above zero. There are at most 17 digits, and they may end in zeros. */
export function shortestDigits(size: f64): u64 {
  const stored = (reinterpret<u64>(size) >> 52) as i32;
  const fraction = reinterpret<u64>(size) & 0xfffffffffffff;
  const significand = fraction | (u64(stored != 0) << 52);
  const twos = max(stored, 1) - 1075;
  // Below a power of two the doubles lie twice as close.
  const isLopsided = fraction == 0 && stored > 1;
  // These are log10(2), log10(4/3) and log2(10) in fixed point.
  exponent = (twos * 1262611 - (isLopsided ? 524031 : 0)) >> 22;
  const shift = (twos + ((-exponent * 1741647) >> 19) + 1) as u64;
  const power = POWERS + 16 * (-exponent - LEAST_POWER);

  // The value and the range that rounds to it, in quarters of the last digit.
  const value = inline.always(scaled(power, (4 * significand) << shift));
  const least = inline.always(scaled(power, (4 * significand - 2 + u64(isLopsided)) << shift)) + (significand & 1);
  const most = inline.always(scaled(power, (4 * significand + 2) << shift)) - (significand & 1);
  const below = value >> 2;
  const roundBelow = 10 * inline.always(upperProduct(below, 0x199999999999999a));
  const takesRoundAbove = 4 * roundBelow + 40 <= most;
  const hasRound = (below >= 10) & (least <= 4 * roundBelow != takesRoundAbove);
  const takesAbove = 4 * below + 4 <= most;
  const isNearerAbove = (value & 3) + (below & 1) > 2;
  const goesUp = select<bool>(isNearerAbove, takesAbove, least <= 4 * below == takesAbove);
  return select<u64>(roundBelow + 10 * u64(takesRoundAbove), below + u64(goesUp), hasRound);
}
