// Turns digits and a power of ten into the nearest double.

const LEAST_POWER = -326;
const GREATEST_POWER = 308;
/** The top 64 bits of each power of ten, never too large, and too small by little more than the last bit. */
const WIDE_POWERS = memory.data(8 * (GREATEST_POWER - LEAST_POWER + 1), 8);

/** 10^0 to 10^22, which doubles hold exactly. */
const EXACT_POWERS = memory.data(8 * 23, 8);
export const MAX_SAFE_INTEGER: u64 = 9007199254740991;

/** Works in 92 bits, so that rounding down at each step stays far below the 64 that are kept. */
function fillWidePowers(step: i32): void {
  let high: u64 = (1 as u64) << 59;
  let low: u64 = 0;
  for (let power = 0; power >= LEAST_POWER && power <= GREATEST_POWER; power += step) {
    store<u64>(WIDE_POWERS + 8 * (power - LEAST_POWER), (high << 4) | (low >> 28));
    if (step > 0) {
      high = 5 * high + ((5 * low) >> 32);
      low = (5 * low) & 0xffffffff;
    } else {
      low = (((high % 5) << 32) | low) / 5;
      high /= 5;
    }
    for (; high >> 60 != 0; high >>= 1) low = (low >> 1) | ((high & 1) << 31);
    for (; high >> 59 == 0; low = (low << 1) & 0xffffffff) high = (high << 1) | (low >> 31);
  }
}

function fillExactPowers(): void {
  let value: f64 = 1;
  for (let power = 0; power <= 22; power++, value *= 10) store<f64>(EXACT_POWERS + 8 * power, value);
}

fillWidePowers(1);
fillWidePowers(-1);
fillExactPowers();

export function upperProduct(a: u64, b: u64): u64 {
  const middle = (a >> 32) * (b & 0xffffffff) + (((a & 0xffffffff) * (b & 0xffffffff)) >> 32);
  const other = (a & 0xffffffff) * (b >> 32) + (middle & 0xffffffff);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}

/** Eisel and Lemire's method with one multiplication. NaN where that cannot tell which way to round. */
function scaleWide(digits: u64, power: i32): f64 {
  if (digits == 0) return 0;
  if (power < LEAST_POWER || power > GREATEST_POWER) return NaN;
  const zeros = clz(digits);
  const product = inline.always(upperProduct(digits << zeros, load<u64>(WIDE_POWERS + 8 * (power - LEAST_POWER))));
  const spare = 10 + (product >> 63);
  const half = (1 as u64) << (spare - 1);
  const rest = product & (2 * half - 1);
  // The true product is less than three units above this one.
  if (rest - (half - 2) <= 2) return NaN;
  const exponent = ((217706 * power) >> 16) + (spare as i32) - (zeros as i32) + 1076;
  if (exponent < 1 || exponent > 2045) return NaN;
  return reinterpret<f64>((((exponent - 1) as u64) << 52) + (product >> spare) + u64(rest > half));
}

/** `digits` times ten to the `power`, correctly rounded, or NaN for the rare case that is left to `Number()`. */
export function scale(digits: u64, power: i32): f64 {
  if (digits > MAX_SAFE_INTEGER || ((power + 22) as u32) > 44) return inline.always(scaleWide(digits, power));
  const exact = digits as i64 as f64;
  return power <= 0 ? exact / load<f64>(EXACT_POWERS - 8 * power) : exact * load<f64>(EXACT_POWERS + 8 * power);
}
