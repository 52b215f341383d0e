/** `amplitude * sin(2π * frequency * t + phase)`. */
export interface Sinus {
  readonly frequency: number;
  readonly amplitude: number;
  readonly phase: number;
  /** The sum of squares that it accounts for. */
  readonly explained: number;
}

/** Drift is whatever a straight line follows over stretches of this many periods, and at least so many readings. */
const STRETCH_PERIODS = 4;
const STRETCH_READINGS = 64;

function stretchEnds(time: Float64Array, period: number): number[] {
  const ends: number[] = [];
  const span = STRETCH_PERIODS * period;
  for (let start = 0, i = 0; i + STRETCH_READINGS <= time.length && time[i] + span <= time[time.length - 1]; i++) {
    if (i - start < STRETCH_READINGS || time[i] - time[start] < span) continue;
    ends.push(i);
    start = i;
  }
  return [...ends, time.length];
}

/** Fills in the cosine and sine at each time. Where the times are even, a rotation replaces the two calls. */
function trace(time: Float64Array, frequency: number, cos: Float64Array, sin: Float64Array): void {
  const speed = 2 * Math.PI * frequency;
  const step = time[1] - time[0];
  const turnCos = Math.cos(speed * step);
  const turnSin = Math.sin(speed * step);
  for (let i = 0; i < time.length; i++) {
    const isEven = i > 0 && time[i] - time[i - 1] === step;
    cos[i] = isEven ? cos[i - 1] * turnCos - sin[i - 1] * turnSin : Math.cos(speed * time[i]);
    sin[i] = isEven ? sin[i - 1] * turnCos + cos[i - 1] * turnSin : Math.sin(speed * time[i]);
  }
}

/** In place. */
function removeDrift(time: Float64Array, x: Float64Array, ends: readonly number[]): void {
  let start = 0;
  for (const end of ends) {
    const count = end - start;
    let sumT = 0;
    let sumX = 0;
    let tt = 0;
    let tx = 0;
    for (let i = start; i < end; i++) {
      const t = time[i] - time[start];
      sumT += t;
      sumX += x[i];
      tt += t * t;
      tx += t * x[i];
    }
    const slope = (tx - (sumT * sumX) / count) / (tt - (sumT * sumT) / count) || 0;
    const level = (sumX - slope * sumT) / count;
    for (let i = start; i < end; i++) x[i] -= level + slope * (time[i] - time[start]);
    start = end;
  }
}

/** The sum of squares of a signal without the drift that is slower than a period. */
export function squaresWithoutDrift(time: Float64Array, x: Float64Array, period: number): number {
  const rest = x.slice();
  removeDrift(time, rest, stretchEnds(time, period));
  let squares = 0;
  for (let i = 0; i < rest.length; i++) squares += rest[i] * rest[i];
  return squares;
}

/**
 * The least-squares sinus near a frequency, at the readings' own times, which need not be even. The drift is fitted
 * along with it. `time` rises from about zero, and `x` has no gaps.
 */
export function fitSinus(time: Float64Array, x: Float64Array, nearFrequency: number): Sinus {
  const ends = stretchEnds(time, 1 / nearFrequency);
  const rest = x.slice();
  removeDrift(time, rest, ends);
  const cos = new Float64Array(x.length);
  const sin = new Float64Array(x.length);

  function fitAt(frequency: number): Sinus {
    trace(time, frequency, cos, sin);
    removeDrift(time, cos, ends);
    removeDrift(time, sin, ends);
    // The small start values keep the fit determined at a period of two samples, where the sine is all zeros.
    let cc = 1e-7 * x.length;
    let ss = cc;
    let cs = 0;
    let cx = 0;
    let sx = 0;
    for (let i = 0; i < rest.length; i++) {
      cc += cos[i] * cos[i];
      ss += sin[i] * sin[i];
      cs += cos[i] * sin[i];
      cx += cos[i] * rest[i];
      sx += sin[i] * rest[i];
    }
    const a = (cx * ss - sx * cs) / (cc * ss - cs * cs);
    const b = (sx * cc - cx * cs) / (cc * ss - cs * cs);
    return { frequency, amplitude: Math.hypot(a, b), phase: Math.atan2(a, b), explained: a * cx + b * sx };
  }

  const bin = 1 / (time[time.length - 1] - time[0]);
  let best = fitAt(nearFrequency);
  for (const reach of [0.1 * bin, 0.01 * bin]) {
    const below = fitAt(best.frequency - reach).explained;
    const above = fitAt(best.frequency + reach).explained;
    const move = (above - below) / (2 * (2 * best.explained - above - below));
    const moved = fitAt(best.frequency + reach * Math.max(-4, Math.min(4, move || 0)));
    if (moved.explained > best.explained * (1 + 1e-12)) best = moved;
  }
  return best;
}

export function withoutSinus(
  time: Float64Array,
  x: Float64Array,
  { frequency, amplitude, phase }: Sinus,
): Float64Array {
  const cos = new Float64Array(x.length);
  const sin = new Float64Array(x.length);
  trace(time, frequency, cos, sin);
  const [a, b] = [amplitude * Math.sin(phase), amplitude * Math.cos(phase)];
  for (let i = 0; i < x.length; i++) cos[i] = x[i] - a * cos[i] - b * sin[i];
  return cos;
}
