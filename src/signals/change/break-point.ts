import { type Contrast, FEWEST_PAIRS, type MovePair } from './contrast';

/** The first move after the break, and `p` allowing for every place where one was sought. */
export interface BreakPoint extends Contrast {
  readonly move: number;
}

const COARSE_CUTS = 128;
/** A plain z below this cannot give a p of any interest. */
const LEAST_Z = 3;

/** Miller and Siegmund's approximation: how many independent tests the largest z over all cuts amounts to. */
function cutsTried(z: number, length: number): number {
  return Math.max(1, z * z * Math.log(length / FEWEST_PAIRS) + 2);
}

/** Where the correlation of a pair's moves differs most between before and after. `p` is `NaN` if they are too few. */
export function breakPoint(pair: MovePair, length: number, leastChange: number): BreakPoint {
  const stride = Math.ceil(length / COARSE_CUTS);
  let coarse = 0;
  let largest = -1;
  for (let cut = stride; cut < length; cut += stride) {
    const z = pair.plainZ(0, cut, cut, length);
    if (!(z > largest)) continue;
    coarse = cut;
    largest = z;
  }
  if (largest < LEAST_Z) return { move: coarse, change: 0, z: 0, p: largest < 0 ? NaN : 1 };

  // The likelihood has a sharp peak at a break, where z has only a rounded one.
  let move = coarse;
  let least = Infinity;
  for (let cut = Math.max(1, coarse - 16 * stride); cut < Math.min(length, coarse + 16 * stride); cut++) {
    const before = pair.count(0, cut);
    const after = pair.count(cut, length);
    const misfit = before * Math.log(1 - pair.r(0, cut) ** 2) + after * Math.log(1 - pair.r(cut, length) ** 2);
    if (Math.min(before, after) < FEWEST_PAIRS || !(misfit < least)) continue;
    move = cut;
    least = misfit;
  }
  const { change, z, p } = pair.contrast([0, move], [move, length]);
  return { move, change, z, p: Math.abs(change) < leastChange ? 1 : Math.min(1, p * cutsTried(z, length)) };
}
