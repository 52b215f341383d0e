import { fftSize, powerSpectrum } from '../fft';
import { bridgeGaps } from './bridge';

/** A peak of the spectrum. Frequencies are in cycles over the whole record. */
export interface Line {
  readonly cycles: number;
  /** The chance that noise with the same smooth spectrum has such a peak anywhere. */
  readonly falseAlarm: number;
}

export const FEWEST_CYCLES = 3;

// The Hann taper spreads a line over two bins on each side, and makes a bin's log power worth 1 / 1.65 of a sample.
const LINE_WIDTH = 2.5;
const TAPER_DEPENDENCE = 1.65;
/** A peak may fall between bins, which about doubles the chances of noise. */
const CHANCES_A_BIN = 2;
// The logarithm of an exponential variable has this mean, negated, and this variance.
const EULER = 0.5772156649;
const LOG_VARIANCE = Math.PI ** 2 / 6;
const NARROWEST = 24;
const WIDEST = 128;
const LEVEL_FROM = 4 * WIDEST;
/** Slow cycles, from and to, and how far one must stand above the faster bins to be worth a fit. */
const SLOW_CYCLES = [1.8, 8];
const SLOW_PROMINENCE = 100;
/** What the bins up to the last slow cycle are worth as samples, once a sinus has been fitted among them. */
const SLOW_SAMPLES = 2;
const SLOW_CHANCES = 100;

let lastTaper: Float64Array = new Float64Array(0);

function hann(length: number): Float64Array {
  if (lastTaper.length !== length) {
    lastTaper = new Float64Array(length).map((_, i) => Math.sin((Math.PI * (i + 0.5)) / length) ** 2);
  }
  return lastTaper;
}

let logarithms: Float64Array = new Float64Array(0);

function logsUpTo(length: number): Float64Array {
  if (logarithms.length < length) logarithms = new Float64Array(length).map((_, i) => Math.log(i));
  return logarithms;
}

function tapered(x: Float64Array, taper: Float64Array): Float64Array {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += taper[i] * x[i];
  const mean = sum / (x.length / 2);
  for (let i = 0; i < x.length; i++) x[i] = taper[i] * (x[i] - mean);
  return x;
}

/** The share of the bins that are still independent when long gaps shorten the record. */
function independentShare(taper: Float64Array, gaps: readonly (readonly [number, number])[]): number {
  let squares = (3 / 8) * taper.length;
  let fourths = (35 / 128) * taper.length;
  const whole = squares ** 2 / fourths;
  for (const [start, end] of gaps) {
    for (let i = start; i < end; i++) {
      squares -= taper[i] ** 2;
      fourths -= taper[i] ** 4;
    }
  }
  return Math.max(1 / taper.length, squares ** 2 / fourths / whole || 0);
}

/**
 * A periodogram that judges each peak against its own surroundings, so that the steep spectrum of a drift is no
 * evidence of a slow cycle. The background at a bin is a power law fitted to the bins on both sides.
 */
export class LineSpectrum {
  readonly hasLongGaps: boolean;
  private readonly power: Float64Array;
  private readonly binsACycle: number;
  private readonly binsASample: number;
  /** Running sums of u, u², v and uv, for u = log bin and v = log power. */
  private readonly sums: Float64Array;

  /** `x` is on a grid, and starts and ends with a reading. */
  constructor(x: Float64Array) {
    const { filled, longGaps } = bridgeGaps(x);
    const taper = hann(x.length);
    const power = powerSpectrum(tapered(filled, taper));
    this.power = power;
    this.hasLongGaps = longGaps.length > 0;
    this.binsACycle = fftSize(x.length) / x.length;
    this.binsASample = (TAPER_DEPENDENCE * this.binsACycle) / independentShare(taper, longGaps);
    const logs = logsUpTo(power.length);
    const sums = new Float64Array(4 * (power.length + 1));
    for (let bin = 1, at = 4; bin < power.length; bin++, at += 4) {
      const u = logs[bin];
      const v = Math.log(power[bin] + 1e-300);
      sums[at + 4] = sums[at] + u;
      sums[at + 5] = sums[at + 1] + u * u;
      sums[at + 6] = sums[at + 2] + v;
      sums[at + 7] = sums[at + 3] + u * v;
    }
    this.sums = sums;
  }

  /** The chance that noise has this much power at one given frequency. */
  chanceAt(cycles: number): number {
    const bin = Math.round(cycles * this.binsACycle);
    return bin < this.power.length ? this.chanceOf(bin, this.power[bin]) : 1;
  }

  /** The most powerful peak whose false-alarm probability is at most `limit`, among those that are `allowed`. */
  strongest(limit: number, allowed: (cycles: number) => boolean): Line | null {
    const { power, binsACycle } = this;
    const last = power.length - 1;
    let best: Line | null = null;
    let bestPower = 0;
    for (let bin = Math.floor(FEWEST_CYCLES * binsACycle); bin <= last; bin++) {
      const next = power[bin < last ? bin + 1 : bin - 1];
      if (power[bin] <= bestPower || power[bin] < power[bin - 1] || power[bin] < next) continue;
      if (this.isPlainlyNoise(bin)) continue;
      const falseAlarm = this.falseAlarmOf(bin, power[bin]);
      if (!(falseAlarm <= limit)) continue;
      const [left, middle, right] = [power[bin - 1], power[bin], next].map(Math.log);
      const cycles = (bin + ((left - right) / (2 * (left - 2 * middle + right)) || 0)) / binsACycle;
      if (!allowed(cycles)) continue;
      best = { cycles, falseAlarm };
      bestPower = power[bin];
    }
    return best;
  }

  /**
   * With only a few cycles in the record, a line covers the very bins that would show its background. This gives
   * the top peak if it is such a one, to be judged by `slowFalseAlarm`.
   */
  slowPeak(): number | null {
    const { power, binsACycle } = this;
    let top = 1;
    for (let bin = 2; bin < power.length; bin++) if (power[bin] > power[top]) top = bin;
    const cycles = top / binsACycle;
    const isSlow = cycles >= SLOW_CYCLES[0] && cycles <= SLOW_CYCLES[1];
    return isSlow && power[top] > SLOW_PROMINENCE * this.meanPower(cycles + 3, cycles + 8) ? cycles : null;
  }

  /** Judges a slow peak against all the slow power that is left when its sinus has been subtracted. */
  slowFalseAlarm(cycles: number, rest: LineSpectrum): number {
    const ratio = this.meanPower(cycles, cycles) / rest.meanPower(1, SLOW_CYCLES[1]);
    const samples = (SLOW_SAMPLES * TAPER_DEPENDENCE * this.binsACycle) / this.binsASample;
    return SLOW_CHANCES * (1 + ratio / samples) ** -samples;
  }

  /** Gaps scatter a line over its own background. This judges it against what is left without its sinus. */
  falseAlarmAgainst(cycles: number, rest: LineSpectrum): number {
    const bin = Math.round(cycles * this.binsACycle);
    return rest.falseAlarmOf(bin, this.power[bin]);
  }

  /** A quick look that spares most peaks the full test. It holds only where the spectrum is locally level. */
  private isPlainlyNoise(bin: number): boolean {
    const { sums, power } = this;
    if (bin < LEVEL_FROM || bin + WIDEST >= power.length) return false;
    const meanLog = (sums[4 * (bin + WIDEST) + 2] - sums[4 * (bin - WIDEST) + 2]) / (2 * WIDEST);
    return sums[4 * bin + 6] - sums[4 * bin + 2] < meanLog + EULER + 1;
  }

  private falseAlarmOf(bin: number, peak: number): number {
    const most = (this.power.length - 1) / this.binsACycle;
    // Half of the allowance for chance is spread evenly over frequencies, and half evenly over their octaves.
    const share = 0.5 / most + (0.5 * this.binsACycle) / (bin * Math.log(most / (FEWEST_CYCLES - 1)));
    return (CHANCES_A_BIN * this.chanceOf(bin, peak)) / share;
  }

  private meanPower(fromCycles: number, toCycles: number): number {
    const bins = this.power.subarray(
      Math.round(fromCycles * this.binsACycle),
      Math.round(toCycles * this.binsACycle) + 1,
    );
    return bins.reduce((sum, power) => sum + power, 0) / bins.length;
  }

  private chanceOf(bin: number, peak: number): number {
    const { sums, power, binsACycle } = this;
    const guard = Math.round(LINE_WIDTH * binsACycle);
    const reach = guard + Math.round(Math.min(Math.max(bin / 2, NARROWEST * binsACycle), WIDEST * binsACycle));
    const from = Math.max(Math.round(binsACycle), bin - reach);
    const before = Math.max(from, bin - guard + 1);
    const to = Math.min(power.length - 1, bin + reach);
    const after = Math.min(to, bin + guard);
    const count = before - from + to - after;
    const mean = (field: number): number =>
      (sums[4 * before + field] - sums[4 * from + field] + sums[4 * to + field] - sums[4 * after + field]) / count;
    const spread = mean(1) - mean(0) ** 2;
    const offset = Math.log(bin) - mean(0);
    // Far up the spectrum the bins lie so close in log frequency that a slope is rounding, and no slope is needed.
    const lever = spread > 1e-4 ? offset / spread : 0;
    const background = Math.exp(mean(2) + lever * (mean(3) - mean(0) * mean(2)) + EULER);
    const samples = count / (LOG_VARIANCE * this.binsASample * (1 + lever * offset));
    // At the highest frequency a bin has no sine part, so its noise has a tail twice as long.
    const ratio = peak / background / (bin + guard > power.length ? 2 : 1);
    return count < 3 ? 1 : (1 + ratio / samples) ** -(samples + 0.5);
  }
}
