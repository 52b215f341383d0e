import { orderOfNumbers } from '../../frame/sort-numbers';
import type { Method } from '../correlation';

/** A finding is significant when its q is at most this: the share of such findings that may be chance. */
export const FALSE_DISCOVERY_RATE = 0.05;

/** The tail is at most 1e8 times `unexplained ** (degrees / 2)`, so below this logarithm no double holds it. */
const VANISHING_LOG = -800;

let incompleteBeta: ((a: number, b: number, x: number) => number) | undefined;

/** The two-sided tail of Student's t, from the share of variance that the effect leaves unexplained. */
function tail(unexplained: number, degrees: number): number {
  if (!(degrees > 0)) return 1;
  if ((degrees / 2) * Math.log(unexplained) < VANISHING_LOG) return 0;
  incompleteBeta ??= (require('cephes') as typeof import('cephes')).incbet;
  return incompleteBeta(degrees / 2, 0.5, unexplained);
}

/** The chance of a t at least this far from zero, on either side. */
export function studentTail(t: number, degrees: number): number {
  return tail(degrees / (degrees + t * t), degrees);
}

/** The two-sided p of a coefficient on `size` independent readings. */
export function correlationP(r: number, size: number, method: Method = 'pearson'): number {
  if (method !== 'kendall') return tail((1 - r) * (1 + r), size - 2);
  // Greiner's relation turns tau into r, whose variance is then pi squared over nine times the usual one.
  return correlationP(Math.sin((Math.PI / 2) * r), (size * 9) / Math.PI ** 2);
}

/** Benjamini and Hochberg's q for each p. They are some of `tests` in all, and the others count as 1. */
export function benjaminiHochberg(p: Float64Array, tests: number): Float64Array {
  const order = orderOfNumbers(p);
  const q = new Float64Array(p.length);
  for (let rank = p.length, least = 1; rank > 0; rank--) {
    least = Math.min(least, (p[order[rank - 1]] * tests) / rank);
    q[order[rank - 1]] = least;
  }
  return q;
}
