import { correlation } from '../correlation';
import { Correlograms } from '../lag/correlogram';
import { overlap } from '../lag/shift';
import { FEWEST_CYCLES, type LineSpectrum } from './line-spectrum';

/** A period, in steps, after which a signal as a whole comes round again, and its correlation with itself then. */
export interface Repeat {
  readonly steps: number;
  readonly r: number;
}

const LINE_CHANCE = 0.01;
const FULL_COMB = 0.75;
const CLEAR_GAIN = 0.1;
const NEAR = 0.05;

function selfCorrelation(x: Float64Array, steps: number): number {
  return correlation(...overlap(x, x, Math.round(steps))).r;
}

/**
 * A short pulse that recurs has a whole comb of equally strong lines, of which any may come out on top. This finds
 * the period whose harmonics they are, given that top line's.
 */
export function pulseRepeat(x: Float64Array, spectrum: LineSpectrum, lineSteps: number): Repeat | null {
  const cycles = x.length / lineSteps;
  for (let order = Math.floor(cycles / FEWEST_CYCLES); order >= 2; order--) {
    const isLine = (harmonic: number): boolean => spectrum.chanceAt((harmonic * cycles) / order) < LINE_CHANCE;
    const teeth = Math.max(3, order);
    let missing = 0;
    for (let harmonic = 1; harmonic <= teeth && missing <= (1 - FULL_COMB) * teeth; harmonic++) {
      missing += isLine(harmonic) ? 0 : harmonic === 1 ? teeth : 1;
    }
    if (missing > (1 - FULL_COMB) * teeth) continue;
    const r = selfCorrelation(x, order * lineSteps);
    if (r > Math.max(0, selfCorrelation(x, lineSteps)) + CLEAR_GAIN) return { steps: order * lineSteps, r };
  }
  return null;
}

/**
 * Two cycles that are nearly, but not quite, harmonics (as daylight and the tide are) make a signal repeat best at
 * a period that is neither's. This finds it, given the periods of the signal's lines, strongest first.
 */
export function blendRepeat(x: Float64Array, [strongest, ...others]: readonly number[]): Repeat | null {
  for (const other of others) {
    const [short, long] = [Math.min(strongest, other), Math.max(strongest, other)];
    const multiple = Math.round(long / short);
    const mismatch = Math.abs(multiple * short - long);
    // Below the resolution of the record, the two are true harmonics.
    const least = Math.max(1, (long * long) / x.length);
    if (multiple < 2 || multiple > 3 || mismatch <= least || mismatch > NEAR * long) continue;
    const from = Math.floor(Math.min(long, multiple * short));
    const to = Math.ceil(Math.max(long, multiple * short));
    const { r } = new Correlograms([x], to).between(0, 0);
    let steps = from;
    for (let lag = from; lag <= to; lag++) if (r[to + lag] > r[to + steps]) steps = lag;
    if (Math.abs(steps - long) > 1) return { steps, r: selfCorrelation(x, steps) };
  }
  return null;
}
