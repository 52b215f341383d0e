import { coefficient, MIN_PAIRS } from '../pearson';
import type { Sketch } from '../significance/profile';
import type { Shape } from './accumulator';

// The layout is that of `assembly/moments`. Fields are counted in doubles.
const HEADER_BYTES = 64;
const RECORD_BYTES = 64;
const ANCHOR = 0;
const OFFSET = 2;
const SQUARES = 4;
const COUNT = 6;
const PRODUCT = 7;
const FEWEST_TIMES = 32;

/** The number of rows that a state has seen. */
export function rowsIn(state: Float64Array): number {
  return state[0];
}

/** Reads the moments and the sketch of one group. */
export class Summary {
  constructor(
    private readonly shape: Shape,
    private readonly state: Float64Array,
    private readonly buckets: Float64Array,
    private readonly bucketBytes: number,
  ) {}

  private field(record: number, field: number): number {
    return this.state[(HEADER_BYTES + record * RECORD_BYTES) / 8 + field];
  }

  get bucketCount(): number {
    return this.buckets.byteLength / this.bucketBytes;
  }

  /** Whether the rows share so few times, such as dates alone, that only their order shows how the signals drift. */
  get hasTooFewTimes(): boolean {
    return this.bucketCount < Math.min(FEWEST_TIMES, rowsIn(this.state) / 4);
  }

  count(signal: number): number {
    return this.field(signal, COUNT);
  }

  isFlat(signal: number): boolean {
    return this.field(signal, SQUARES) === 0;
  }

  /** `r` is `NaN` where it is undefined. */
  forEachPair(visit: (a: number, b: number, r: number, n: number) => void): void {
    const { signals, leads, partnersFrom } = this.shape;
    for (let a = 0, record = signals; a < leads; a++) {
      for (let b = Math.max(a + 1, partnersFrom); b < signals; b++, record++) {
        const n = this.field(record, COUNT);
        const r = coefficient(
          this.field(record, PRODUCT),
          this.field(record, SQUARES),
          this.field(record, SQUARES + 1),
        );
        visit(a, b, n >= MIN_PAIRS ? r : NaN, n);
      }
    }
  }

  sketch(signal: number): Sketch {
    const { buckets, bucketCount } = this;
    const words = new Uint32Array(buckets.buffer, buckets.byteOffset, 2 * buckets.length);
    const mean = this.field(signal, ANCHOR) + this.field(signal, OFFSET);
    const deviations = new Float64Array(bucketCount);
    const lane = signal & 3;
    let filled = 0;
    for (let bucket = 0, at = 1 + 6 * (signal >> 2); bucket < bucketCount; bucket++, at += this.bucketBytes / 8) {
      const count = words[2 * (at + 4) + lane];
      if (count === 0) continue;
      deviations[bucket] = (buckets[at + lane] - count * mean) / Math.sqrt(count);
      filled++;
    }
    return { deviations, filled, count: this.count(signal), squares: this.field(signal, SQUARES) };
  }
}
