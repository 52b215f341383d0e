import { TsmrError } from '../../common/errors';
import { formatCount } from '../../common/units';
import { varyingSignals } from '../pearson';
import { MovePair } from './contrast';
import { movesOf, pacesFor } from './moves';

/** `a` and `b` are indexes of signals. */
export interface PairTest<Test> {
  readonly a: number;
  readonly b: number;
  /** The most telling result, and its pace. */
  result: Test;
  pace: number;
  /** Allowing for the number of paces. */
  p: number;
  paces: number;
}

const MOST_SIGNALS = 1000;

function checkSignalCount(count: number): void {
  if (count <= MOST_SIGNALS) return;
  throw new TsmrError(
    'LIMIT',
    `A device has ${formatCount(count)} signals that vary, and the most whose pairs are tested for a change is ` +
      `${formatCount(MOST_SIGNALS)}. Choose fewer with \`columns\`, such as those that findCorrelations pairs.`,
  );
}

/** Runs a test on every pair's moves at every pace. A pair whose `p` is `NaN` at every pace is left out. */
export function testPairs<Test extends { readonly p: number }>(
  values: readonly Float64Array[],
  test: (pair: MovePair, length: number, pace: number) => Test,
): PairTest<Test>[] {
  const varying = varyingSignals(values);
  checkSignalCount(varying.length);
  const tests: (PairTest<Test> | undefined)[] = new Array((varying.length * (varying.length - 1)) / 2 || 0);
  const pair = new MovePair();
  for (const pace of tests.length > 0 ? pacesFor(values[0].length) : []) {
    const moves = varying.map((index) => movesOf(values[index], pace));
    for (let i = 0, at = 0; i < varying.length; i++) {
      for (let j = i + 1; j < varying.length; j++, at++) {
        const result = test(pair.load(moves[i], moves[j]), moves[i].length, pace);
        if (Number.isNaN(result.p)) continue;
        const best = tests[at] ?? { a: varying[i], b: varying[j], result, pace, p: result.p, paces: 0 };
        if (result.p < best.result.p) [best.result, best.pace] = [result, pace];
        best.p = Math.min(1, best.result.p * ++best.paces);
        tests[at] = best;
      }
    }
  }
  return tests.filter((best) => best !== undefined);
}
