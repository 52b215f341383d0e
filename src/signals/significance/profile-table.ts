import { MOST_BUCKETS } from '../moments/accumulator';
import { type Profile, spectraOf } from './profile';

const MOST_BINS = MOST_BUCKETS / 2 + 1;
/** In doubles: a flag, the numbers of a profile, and its two spectra. */
const NUMBERS = 1;
const POWER = 8;
const BACKGROUND = POWER + MOST_BINS;
const ROW = BACKGROUND + MOST_BINS;

/** Profiles by signal, in memory that threads may share. Two that make the same profile write the same numbers. */
export class ProfileTable {
  private readonly doubles: Float64Array;
  private readonly flags: Int32Array;
  private readonly known: Profile[] = [];

  static bytesFor(signals: number): number {
    return 8 * ROW * signals;
  }

  constructor(buffer: ArrayBufferLike) {
    this.doubles = new Float64Array(buffer);
    this.flags = new Int32Array(buffer);
  }

  has(signal: number): boolean {
    return Atomics.load(this.flags, 2 * ROW * signal) === 1;
  }

  set(signal: number, profile: Profile): void {
    const { power, background, rest, restMemory, filled, count } = profile;
    this.known[signal] = profile;
    const row = this.doubles.subarray(ROW * signal);
    row.set([power.length, Number(background !== power), rest, restMemory, filled, count], NUMBERS);
    row.set(power, POWER);
    row.set(background, BACKGROUND);
    Atomics.store(this.flags, 2 * ROW * signal, 1);
  }

  get(signal: number): Profile {
    if (this.known[signal] === undefined) {
      const row = this.doubles.subarray(ROW * signal);
      const [bins, hasLines, rest, restMemory, filled, count] = row.subarray(NUMBERS, POWER);
      const power = row.subarray(POWER, POWER + bins);
      const background = hasLines ? row.subarray(BACKGROUND, BACKGROUND + bins) : power;
      this.known[signal] = { rest, restMemory, filled, count, ...spectraOf(power, background) };
    }
    return this.known[signal];
  }
}
