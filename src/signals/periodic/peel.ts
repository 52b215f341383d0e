import { withoutLine } from '../series/detrend';
import { type Line, LineSpectrum } from './line-spectrum';
import { fitSinus, type Sinus, withoutSinus } from './sinus';

export interface Found extends Sinus {
  readonly falseAlarm: number;
}

/** When a signal was read: the times, the span of their grid, and how readings get onto that grid. */
export interface Sampling {
  readonly time: Float64Array;
  readonly record: number;
  place(x: Float64Array): Float64Array;
}

const MOST_LINES = 5;
// On a signal without noise, the faintest trace of rounding or of an imperfect fit would stand out.
const LEAST_OF_STRONGEST = 0.05;
const LEAST_OF_SPREAD = 0.002;
/** A cycle whose strength or pace wanders has side peaks this close, in cycles a record and as a share. */
const SIDE_CYCLES = 3;
const SIDE_SHARE = 0.01;
/** Among long gaps, a peak with at most this false-alarm probability is judged again without its own scatter. */
const WORTH_A_FIT = 0.25;

function rootMeanSquare(x: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < x.length; i++) squares += x[i] * x[i];
  return Math.sqrt(squares / x.length);
}

/** Subtracts one sinus after another from a signal without a trend, while a peak of what is left passes `limit`. */
export function peelSinuses(sampling: Sampling, signal: Float64Array, whole: LineSpectrum, limit: number): Found[] {
  const { time, record, place } = sampling;
  const lines: Found[] = [];
  let rest = signal;
  const without = (sinus: Sinus): Float64Array => withoutLine(time, withoutSinus(time, rest, sinus));
  const spectrumWithout = (cycles: number): LineSpectrum =>
    new LineSpectrum(place(without(fitSinus(time, rest, cycles / record))));
  const isNew = (cycles: number): boolean =>
    lines.every(({ frequency }) => Math.abs(cycles - frequency * record) > Math.max(SIDE_CYCLES, SIDE_SHARE * cycles));

  function nextLine(spectrum: LineSpectrum): Line | null {
    const clear = spectrum.strongest(limit, isNew);
    if (clear) return clear;
    const doubtful = spectrum.hasLongGaps ? spectrum.strongest(WORTH_A_FIT, isNew)?.cycles : undefined;
    if (doubtful !== undefined) {
      const falseAlarm = spectrum.falseAlarmAgainst(doubtful, spectrumWithout(doubtful));
      if (falseAlarm <= limit) return { cycles: doubtful, falseAlarm };
    }
    const slow = spectrum.slowPeak();
    if (slow === null || !isNew(slow)) return null;
    const falseAlarm = spectrum.slowFalseAlarm(slow, spectrumWithout(slow));
    return falseAlarm <= limit ? { cycles: slow, falseAlarm } : null;
  }

  const leastAmplitude = LEAST_OF_SPREAD * rootMeanSquare(signal);
  for (let line = nextLine(whole); line;) {
    const sinus = fitSinus(time, rest, line.cycles / record);
    if (!(sinus.amplitude > Math.max(leastAmplitude, LEAST_OF_STRONGEST * (lines[0]?.amplitude ?? 0)))) break;
    lines.push({ ...sinus, falseAlarm: line.falseAlarm });
    rest = without(sinus);
    line = lines.length < MOST_LINES ? nextLine(new LineSpectrum(place(rest))) : null;
  }
  // The earlier fits were pulled a little by the lines that were found after them.
  for (const [index, rough] of lines.slice(0, -1).entries()) {
    rest = without({ ...rough, amplitude: -rough.amplitude });
    const { frequency, amplitude, phase } = fitSinus(time, rest, rough.frequency);
    lines[index] = { ...rough, frequency, amplitude, phase };
    rest = without(lines[index]);
  }
  return lines;
}
