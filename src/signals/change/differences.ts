import { correlation } from '../correlation';
import { completePairs } from '../gaps';
import { meanOf, varyingSignals } from '../pearson';
import { differences } from '../series/detrend';
import { despiked, levelShiftP } from './level-shift';
import { centredRanks, movesIn, type Stretch } from './moves';
import { testPairs } from './pair-tests';

/** One way in which an incident differs from the baseline. `a` and `b` are indexes of signals. */
export interface Difference {
  readonly kind: 'level' | 'spread' | 'relationship';
  readonly a: number;
  readonly b?: number;
  readonly baseline: number;
  readonly incident: number;
  readonly effect: number;
  readonly p: number;
}

function presentIn(x: Float64Array, [from, to]: Stretch): Float64Array {
  const part = x.subarray(from, to);
  return completePairs(part, part)[0];
}

function variance(x: Float64Array): number {
  const mean = meanOf(x);
  let squares = 0;
  for (let i = 0; i < x.length; i++) squares += (x[i] - mean) ** 2;
  return squares / Math.max(1, x.length - 1);
}

export function correlationIn(x: Float64Array, y: Float64Array, stretch: Stretch): number {
  return correlation(x.subarray(...stretch), y.subarray(...stretch)).r;
}

/** The size of the step from the reading before, however long ago that was, so that a slow signal has some too. */
function stepSizes(x: Float64Array): Float64Array {
  const steps = differences(presentIn(x, [0, x.length]));
  const sizes = new Float64Array(x.length).fill(NaN);
  for (let i = 0, readings = 0; i < x.length; i++)
    if (!Number.isNaN(x[i]) && readings++ > 0) sizes[i] = Math.abs(steps[readings - 2]);
  return sizes;
}

function signalDifferences(x: Float64Array, a: number, windows: readonly [Stretch, Stretch]): Difference[] {
  const [before, during] = windows.map((stretch) => presentIn(x, stretch));
  const [baseline, incident] = [before, during].map(meanOf);
  const effect = (incident - baseline) / Math.sqrt(variance(before) || variance(during)) || 0;
  const steps = stepSizes(x);
  const [calm, rough] = windows.map((stretch) => meanOf(presentIn(steps, stretch)));
  const spreadP = levelShiftP(centredRanks(steps), ...windows);
  return [
    { kind: 'level', a, baseline, incident, effect, p: levelShiftP(despiked(x), ...windows) },
    { kind: 'spread', a, baseline: calm, incident: rough, effect: Math.log2(rough / calm) || 0, p: spreadP },
  ];
}

/** Every difference that could be tested: each signal's level and spread, and each pair's correlation. */
export function differencesBetween(
  values: readonly Float64Array[],
  baseline: Stretch,
  incident: Stretch,
): Difference[] {
  const ofSignals = varyingSignals(values).flatMap((a) => signalDifferences(values[a], a, [baseline, incident]));
  const ofPairs = testPairs(values, (pair, length, pace) => {
    const within = (stretch: Stretch): Stretch => {
      const [from, to] = movesIn(stretch, pace);
      return [Math.min(from, length), Math.min(to, length)];
    };
    return pair.contrast(within(baseline), within(incident));
  }).map(({ a, b, result: { change }, p }): Difference => {
    const [before, during] = [baseline, incident].map((stretch) => correlationIn(values[a], values[b], stretch));
    return { kind: 'relationship', a, b, baseline: before, incident: during, effect: change, p };
  });
  return [...ofSignals.filter(({ p }) => !Number.isNaN(p)), ...ofPairs];
}
