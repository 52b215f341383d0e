import { correlation } from '../correlation';
import { isFlat, meanOf } from '../pearson';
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

const readingsIn = (x: Float64Array, stretch: Stretch): Float64Array =>
  x.subarray(...stretch).filter((value) => !Number.isNaN(value));

function variance(x: Float64Array): number {
  const mean = meanOf(x);
  return x.reduce((sum, value) => sum + (value - mean) ** 2, 0) / Math.max(1, x.length - 1);
}

export function correlationIn(x: Float64Array, y: Float64Array, stretch: Stretch): number {
  return correlation(x.subarray(...stretch), y.subarray(...stretch)).r;
}

/** The size of the step from the reading before, however long ago that was, so that a slow signal has some too. */
function stepSizes(x: Float64Array): Float64Array {
  const steps = differences(readingsIn(x, [0, x.length]));
  let reading = -1;
  return x.map((value) => (Number.isNaN(value) ? NaN : Math.abs(steps[reading++] ?? NaN)));
}

function signalDifferences(x: Float64Array, a: number, windows: readonly [Stretch, Stretch]): Difference[] {
  const [before, during] = windows.map((stretch) => readingsIn(x, stretch));
  const [baseline, incident] = [before, during].map(meanOf);
  const effect = (incident - baseline) / Math.sqrt(variance(before) || variance(during)) || 0;
  const steps = stepSizes(x);
  const [calm, rough] = windows.map((stretch) => meanOf(readingsIn(steps, stretch)));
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
  const ofSignals = values.flatMap((x, a) => (isFlat(x) ? [] : signalDifferences(x, a, [baseline, incident])));
  const ofPairs = testPairs(values, (pair, length, pace) => {
    const within = (stretch: Stretch): Stretch => {
      const [from, to] = movesIn(stretch, pace);
      return [Math.min(from, length), Math.min(to, length)];
    };
    return pair.contrast(within(baseline), within(incident));
  }).map(({ a, b, change, p }): Difference => {
    const [before, during] = [baseline, incident].map((stretch) => correlationIn(values[a], values[b], stretch));
    return { kind: 'relationship', a, b, baseline: before, incident: during, effect: change, p };
  });
  return [...ofSignals.filter(({ p }) => !Number.isNaN(p)), ...ofPairs];
}
