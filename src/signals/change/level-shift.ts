import { studentTail } from '../significance/p-values';
import type { Stretch } from './moves';

const BASELINE_BLOCKS = 8;
const INCIDENT_BLOCKS = 32;
const FINER = 4;
/** A drift too slight to show in the baseline could still make up this much of its variation between blocks. */
const LEAST_DRIFT_SHARE = 0.25;
/** Real signals have heavier tails than a normal curve, however long the baseline. */
const MOST_FREEDOM = 30;

type Means = (from: number, to: number) => number;

function meansOf(x: Float64Array): Means {
  const origin = x.find((value) => !Number.isNaN(value)) ?? 0;
  const sums = new Float64Array(x.length + 1);
  const counts = new Int32Array(x.length + 1);
  for (let i = 0; i < x.length; i++) {
    const isReading = !Number.isNaN(x[i]);
    sums[i + 1] = sums[i] + (isReading ? x[i] - origin : 0);
    counts[i + 1] = counts[i] + (isReading ? 1 : 0);
  }
  return (from, to) => (sums[to] - sums[from]) / (counts[to] - counts[from]);
}

/** The mean square of the step from one block's mean to the next, and how many independent steps there were. */
function blockSteps(mean: Means, [from, to]: Stretch, block: number): { square: number; count: number } {
  const stride = Math.ceil(block / 4);
  let squares = 0;
  let count = 0;
  for (let at = from + block; at + block <= to; at += stride) {
    const step = mean(at, at + block) - mean(at - block, at);
    if (Number.isNaN(step)) continue;
    squares += step * step;
    count++;
  }
  return { square: squares / count, count: (count * stride) / block };
}

/** Without the gaps at its ends. */
function trimmed(x: Float64Array, [from, to]: Stretch): Stretch {
  while (from < to && Number.isNaN(x[from])) from++;
  while (to > from && Number.isNaN(x[to - 1])) to--;
  return [from, to];
}

/** Each reading replaced by the median of itself and its neighbours, which removes lone outliers and keeps steps. */
export function despiked(x: Float64Array): Float64Array {
  const medians = x.slice();
  for (let i = 1; i + 1 < x.length; i++) {
    const median = Math.max(Math.min(x[i - 1], x[i + 1]), Math.min(x[i], Math.max(x[i - 1], x[i + 1])));
    if (!Number.isNaN(median)) medians[i] = median;
  }
  return medians;
}

/**
 * The chance that a signal strays this far, from the nearest part of the baseline to the incident, by wandering as
 * it did within the baseline: taken to be noise on a random walk. `NaN` when there are too few readings.
 */
export function levelShiftP(x: Float64Array, baselineSlots: Stretch, incidentSlots: Stretch): number {
  const baseline = trimmed(x, baselineSlots);
  const [from, to] = trimmed(x, incidentSlots);
  const length = to - from;
  const block = Math.min(length, Math.floor((baseline[1] - baseline[0]) / BASELINE_BLOCKS));
  if (block < 1) return NaN;
  const mean = meansOf(x);
  const near = Math.min(length, baseline[1] - baseline[0]);
  const isBefore = baseline[0] < from;
  const shift =
    mean(from, to) - (isBefore ? mean(baseline[1] - near, baseline[1]) : mean(baseline[0], baseline[0] + near));
  const distance = isBefore ? from - baseline[1] : baseline[0] - to;

  // With shorter blocks, the steps of noise grow and those of a walk shrink, which tells their shares.
  const { square, count } = blockSteps(mean, baseline, block);
  const fine = Math.ceil(block / FINER);
  const factor = block / fine;
  const estimate = (factor - blockSteps(mean, baseline, fine).square / square) / (factor - 1 / factor);
  const drift = Number.isNaN(estimate) ? 1 : Math.max(LEAST_DRIFT_SHARE, Math.min(1, estimate));
  const growth = (drift * (length + near + 3 * distance)) / block + (1 - drift) * block * (1 / length + 1 / near);
  if (!(count >= 2)) return NaN;

  // The mean of an incident that is noisier than the baseline is less certain.
  const short = Math.min(block, Math.ceil(length / INCIDENT_BLOCKS));
  const excess = blockSteps(mean, [from, to], short).square - blockSteps(mean, baseline, short).square;
  const variance = (square * growth + (Math.max(0, excess || 0) * short) / length) / 2;
  return shift === 0 ? 1 : studentTail(Math.abs(shift) / Math.sqrt(variance), Math.min(MOST_FREEDOM, count + 1));
}
