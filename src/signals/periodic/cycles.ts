import type { TimeScale } from '../../frame/time-scale';
import { isFlat } from '../pearson';
import { atOwnRate } from '../series/align';
import { withoutLine } from '../series/detrend';
import { readingsOf } from '../series/tracks';
import { type Line, LineSpectrum } from './line-spectrum';
import { blendRepeat, pulseRepeat, type Repeat } from './repeat';
import { fitSinus, type Sinus, withoutSinus } from './sinus';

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

interface Found extends Sinus {
  readonly falseAlarm: number;
}

export const FEWEST_READINGS = 16;
const MOST_LINES = 5;
// On a signal without noise, the faintest trace of rounding or of an imperfect fit would stand out.
const LEAST_OF_STRONGEST = 0.05;
const LEAST_OF_SPREAD = 0.002;
/** A cycle whose strength or pace wanders has side peaks this close, in cycles a record and as a share. */
const SIDE_CYCLES = 3;
const SIDE_SHARE = 0.01;
const HIGHEST_HARMONIC = 12;

function rootMeanSquare(x: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < x.length; i++) squares += x[i] * x[i];
  return Math.sqrt(squares / x.length);
}

function isHarmonic(period: number, of: number, record: number): boolean {
  const order = Math.round(of / period);
  return order >= 2 && Math.abs(record / period - (order * record) / of) < 0.25 + 0.05 * order;
}

function describe(lines: readonly Found[], n: number, record: number): Cycle[] {
  // One measure of drift for all of a signal's lines, or a fast one would gain from the removal of a slow one.
  const { total } = lines.reduce((slowest, line) => (line.frequency < slowest.frequency ? line : slowest));
  const periods = lines.map(({ frequency }) => 1 / frequency);
  return lines.map(({ frequency, amplitude, phase, explained, falseAlarm }): Cycle => {
    const period = 1 / frequency;
    const harmonicOf = periods.find((of) => of < (HIGHEST_HARMONIC + 0.5) * period && isHarmonic(period, of, record));
    const r = Math.min(1, Math.sqrt(explained / total));
    return { kind: 'sinus', period, r, amplitude, phase, n, falseAlarm, harmonicOf: harmonicOf ?? NaN };
  });
}

/**
 * The cycles in one signal whose false-alarm probability is at most `limit`, with phases counted from the first time.
 * Each sinus is subtracted before the next is sought. `null` when the signal is too short or too flat to be searched.
 */
export function findCycles(times: Float64Array, values: Float64Array, scale: TimeScale, limit: number): Cycle[] | null {
  const readings = readingsOf(times, values);
  const n = readings.time.length;
  if (n < FEWEST_READINGS || readings.time[0] === readings.time[n - 1]) return null;
  let rest = withoutLine(readings.time, readings.values[0]);
  if (isFlat(rest)) return null;
  const leastAmplitude = LEAST_OF_SPREAD * rootMeanSquare(rest);
  const gridded = (x: Float64Array): Float64Array => atOwnRate({ time: readings.time, values: [x] }, scale).values[0];
  const {
    step,
    values: [first],
  } = atOwnRate({ time: readings.time, values: [rest] }, scale);
  const record = step * first.length;
  const spectrum = new LineSpectrum(first);
  const lines: Found[] = [];
  const isNew = (cycles: number): boolean =>
    lines.every(({ frequency }) => Math.abs(cycles - frequency * record) > Math.max(SIDE_CYCLES, SIDE_SHARE * cycles));

  const time = readings.time.map((at) => at - times[0]);
  const without = (sinus: Sinus): Float64Array => withoutLine(time, withoutSinus(time, rest, sinus));
  const nextLine = (spectrum: LineSpectrum): Line | null => spectrum.strongest(limit, isNew) ?? slowLine(spectrum);
  const slowLine = (spectrum: LineSpectrum): Line | null => {
    const cycles = spectrum.slowPeak();
    if (cycles === null || !isNew(cycles)) return null;
    const falseAlarm = spectrum.slowFalseAlarm(
      cycles,
      new LineSpectrum(gridded(without(fitSinus(time, rest, cycles / record)))),
    );
    return falseAlarm <= limit ? { cycles, falseAlarm } : null;
  };

  let line = nextLine(spectrum);
  while (line) {
    const sinus = fitSinus(time, rest, line.cycles / record);
    if (!(sinus.amplitude > Math.max(leastAmplitude, LEAST_OF_STRONGEST * (lines[0]?.amplitude ?? 0)))) break;
    if (lines.push({ ...sinus, falseAlarm: line.falseAlarm }) === MOST_LINES) break;
    rest = without(sinus);
    line = nextLine(new LineSpectrum(gridded(rest)));
  }
  if (lines.length === 0) return [];

  const sinuses = describe(lines, n, record).sort((a, b) => b.r - a.r);
  const steps = sinuses.map(({ period }) => period / step);
  const whole = ({ steps, r }: Repeat): Cycle => ({
    ...sinuses[0],
    ...{ kind: 'repeat', period: steps * step, r, amplitude: NaN, phase: NaN, harmonicOf: NaN },
  });
  const signal = gridded(readings.values[0]);
  const pulse = pulseRepeat(signal, spectrum, steps[0]);
  if (pulse) return [whole(pulse), ...sinuses.filter(({ period }) => !isHarmonic(period, pulse.steps * step, record))];
  const blend = blendRepeat(signal, steps);
  return blend ? [whole(blend), ...sinuses] : sinuses;
}
