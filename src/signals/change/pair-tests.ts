import { isFlat } from '../pearson';
import { MovePair } from './contrast';
import { movesOf, pacesFor } from './moves';

/** `a` and `b` are indexes of signals. */
export type PairTest<Test> = Test & { readonly a: number; readonly b: number; readonly pace: number };

/**
 * Runs a test on every pair's moves at every pace, and gives each pair's most telling result, with `p` allowing for
 * the number of paces. A pair whose `p` is `NaN` at every pace is left out.
 */
export function testPairs<Test extends { readonly p: number }>(
  values: readonly Float64Array[],
  test: (pair: MovePair, length: number, pace: number) => Test,
): PairTest<Test>[] {
  const varying = values.flatMap((x, index) => (isFlat(x) ? [] : [index]));
  const best = new Map<number, { result: PairTest<Test>; paces: number }>();
  const pair = new MovePair();
  for (const pace of varying.length > 1 ? pacesFor(values[0].length) : []) {
    const moves = varying.map((index) => movesOf(values[index], pace));
    for (const [i, a] of varying.entries()) {
      for (let j = i + 1; j < varying.length; j++) {
        const result = { ...test(pair.load(moves[i], moves[j]), moves[i].length, pace), a, b: varying[j], pace };
        if (Number.isNaN(result.p)) continue;
        const kept = best.get(i * varying.length + j) ?? { result, paces: 0 };
        best.set(i * varying.length + j, {
          result: result.p < kept.result.p ? result : kept.result,
          paces: kept.paces + 1,
        });
      }
    }
  }
  return Array.from(best.values(), ({ result, paces }) => ({ ...result, p: Math.min(1, result.p * paces) }));
}
