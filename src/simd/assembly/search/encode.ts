// A signal is centred, scaled to length UNIT and turned into Haar coefficients, coarsest first, as 16-bit integers.
// The transform keeps dot products, and moves the energy of a drifting signal into its first few coefficients.

import { centre, ROUNDER } from '../standardise';

const UNIT: f64 = 32767;
const COARSEST: i32 = 16;

function storeRounded(to: i32, value: f64): void {
  store<u16>(to, <u16>reinterpret<u64>(value + ROUNDER));
}

/** Uses up `values`. Gives the centred sum of squares; unless that is positive and finite, `to` is of no use. */
export function encode(values: i32, length: i32, to: i32, facts: i32): f64 {
  const squares = centre(values, length, facts);
  let scale = UNIT / sqrt(squares);
  while (length > COARSEST) {
    const half = length >> 1;
    const details = to + ((length - half) << 1);
    scale *= Math.SQRT1_2;
    let pair = 0;
    for (const scales = f64x2.splat(scale); pair + 2 <= half; pair += 2) {
      const left = v128.load(values + (pair << 4));
      const right = v128.load(values + (pair << 4), 16);
      const evens = v128.shuffle<f64>(left, right, 0, 2);
      const odds = v128.shuffle<f64>(left, right, 1, 3);
      const rounded = f64x2.add(f64x2.mul(f64x2.sub(evens, odds), scales), f64x2.splat(ROUNDER));
      v128.store(values + (pair << 3), f64x2.add(evens, odds));
      v128.store16_lane(details + (pair << 1), rounded, 0);
      v128.store16_lane(details + (pair << 1) + 2, rounded, 4);
    }
    if (pair < half) {
      const even = load<f64>(values + (pair << 4));
      const odd = load<f64>(values + (pair << 4), 8);
      store<f64>(values + (pair << 3), even + odd);
      storeRounded(details + (pair << 1), (even - odd) * scale);
    }
    // A value without a partner goes up a level as it is, which at that level's scale is this.
    if (length & 1) store<f64>(values + (half << 3), load<f64>(values + (half << 4)) * Math.SQRT2);
    length -= half;
  }
  for (let index = 0; index < length; index++)
    storeRounded(to + (index << 1), load<f64>(values + (index << 3)) * scale);
  return squares;
}
