import type { TimeScale } from '../../frame/time-scale';
import { isFlat } from '../pearson';
import { ownGrid } from '../series/align';
import { withoutLine } from '../series/detrend';
import { readingsOf } from '../series/tracks';
import { LineSpectrum } from './line-spectrum';
import { type Found, peelSinuses } from './peel';
import { blendRepeat, pulseRepeat, type Repeat } from './repeat';
import { squaresWithoutDrift } from './sinus';

/** Periods are in the units of the time axis. */
export interface Cycle {
  readonly kind: 'sinus' | 'repeat';
  readonly period: number;
  readonly r: number;
  readonly amplitude: number;
  readonly phase: number;
  readonly n: number;
  readonly falseAlarm: number;
  /** The longer period among the signal's cycles of which this one is a whole fraction, or `NaN`. */
  readonly harmonicOf: number;
}

export const FEWEST_READINGS = 16;
const HIGHEST_HARMONIC = 12;

function isHarmonic(period: number, of: number, record: number): boolean {
  const order = Math.round(of / period);
  return order >= 2 && Math.abs(record / period - (order * record) / of) < 0.25 + 0.05 * order;
}

function describe(lines: readonly Found[], time: Float64Array, signal: Float64Array, record: number): Cycle[] {
  const periods = lines.map(({ frequency }) => 1 / frequency);
  // One measure of drift for all of a signal's lines, or a fast one would gain from the removal of a slow one.
  const total = squaresWithoutDrift(time, signal, Math.max(...periods));
  const n = time.length;
  return lines.map(({ frequency, amplitude, phase, explained, falseAlarm }): Cycle => {
    const period = 1 / frequency;
    const harmonicOf = periods.find((of) => of < (HIGHEST_HARMONIC + 0.5) * period && isHarmonic(period, of, record));
    const r = Math.min(1, Math.sqrt(explained / total));
    return { kind: 'sinus', period, r, amplitude, phase, n, falseAlarm, harmonicOf: harmonicOf ?? NaN };
  });
}

/**
 * The cycles in one signal whose false-alarm probability is at most `limit`, with phases counted from the first time.
 * `null` when the signal is too short or too flat to be searched.
 */
export function findCycles(times: Float64Array, values: Float64Array, scale: TimeScale, limit: number): Cycle[] | null {
  const readings = readingsOf(times, values);
  const n = readings.time.length;
  if (n < FEWEST_READINGS || readings.time[0] === readings.time[n - 1]) return null;
  const time = readings.time.slice();
  for (let i = 0; i < n; i++) time[i] -= times[0];
  const level = withoutLine(time, readings.values[0]);
  if (isFlat(level)) return null;
  const { step, length, place } = ownGrid(readings.time, scale);
  const record = step * length;
  const spectrum = new LineSpectrum(place(level));
  const lines = peelSinuses({ time, record, place }, level, spectrum, limit);
  if (lines.length === 0) return [];

  const sinuses = describe(lines, time, level, record).sort((a, b) => b.r - a.r);
  const steps = sinuses.map(({ period }) => period / step);
  const whole = ({ steps, r }: Repeat): Cycle => ({
    ...sinuses[0],
    ...{ kind: 'repeat', period: steps * step, r, amplitude: NaN, phase: NaN, harmonicOf: NaN },
  });
  const signal = place(readings.values[0]);
  const pulse = pulseRepeat(signal, spectrum, steps[0]);
  if (pulse) return [whole(pulse), ...sinuses.filter(({ period }) => !isHarmonic(period, pulse.steps * step, record))];
  const blend = blendRepeat(signal, steps);
  return blend ? [whole(blend), ...sinuses] : sinuses;
}
