import { instantiate, type KernelMemory, reserve } from '../../simd/loader';
import { MIN_PAIRS } from '../pearson';
import { type Encoded, UNIT } from './encode';
import { BLOCK } from './patch';

interface Kernels {
  readonly memory: KernelMemory;
  heapStart(): number;
  place(...signal: number[]): void;
  screen(...blocks: number[]): number;
}

interface Block {
  readonly rows: number;
  readonly facts: number;
  signals: readonly number[];
}

const EARLY_STOPS = [64, 256, 1024];
const STOP_GROWTH = 1.2;
const ROW_BYTES = 4 * BLOCK;
/** Tiles reach up to three signals past the last. */
const OVERHANG = 3;
/** With more than one unsettled tile for so many pairs, reading on is cheaper than computing them exactly. */
const PAIRS_A_TILE_LEFT = 2000;

/** The numbers of coefficients after which pairs are judged, and the index of the stop that settles plain noise. */
function stopsFor(length: number, threshold: number): { stops: number[]; main: number } {
  const rounded = (count: number): number => 8 * Math.ceil(Math.min(count, length) / 8);
  // Noise spreads its energy evenly, so what is left falls below the threshold at about this point.
  const main = rounded((1 - threshold) * length + 3 * Math.sqrt(length));
  const stops = EARLY_STOPS.filter((stop) => 4 * stop <= main);
  const mainIndex = stops.push(main) - 1;
  for (let stop = main; stop < length; stops.push(stop)) stop = rounded(stop * STOP_GROWTH);
  return { stops, main: mainIndex };
}

let threadKernels: Kernels | undefined;

/**
 * Finds the pairs of two blocks of signals that may pass the threshold. It never rules out one that does.
 * A screen takes over the memory of the one before it on this thread.
 */
export class Screen {
  private readonly kernels: Kernels;
  private readonly stops: number[];
  private readonly mainStop: number;
  private readonly stopsAt: number;
  private readonly openAt: number;
  private readonly rowAt: number;
  private readonly blocks: Block[];
  /** The stops that are in use. Most data is settled by the first few, and the rest of it is never copied. */
  private depth: number;

  constructor(
    private readonly encoded: Encoded,
    private readonly threshold: number,
    blockSize: number,
  ) {
    ({ stops: this.stops, main: this.mainStop } = stopsFor(encoded.length, threshold));
    this.depth = Math.min(this.stops.length, this.mainStop + 2);
    threadKernels ??= instantiate<Kernels>('search');
    this.kernels = threadKernels;
    let top = this.kernels.heapStart();
    function take(bytes: number): number {
      const start = top;
      top += 64 * Math.ceil(bytes / 64);
      return start;
    }
    this.stopsAt = take(4 * this.stops.length);
    this.rowAt = take(encoded.stride);
    this.openAt = take((BLOCK * BLOCK) / 4);
    this.blocks = [0, 1].map(() => ({
      rows: take((blockSize + OVERHANG) * encoded.stride),
      facts: take((2 + 2 * this.stops.length) * ROW_BYTES),
      signals: [],
    }));
    reserve(this.kernels.memory, top);
    new Int32Array(this.kernels.memory.buffer, this.stopsAt).set(this.stops.map((stop) => 2 * stop));
  }

  private load(block: Block, signals: readonly number[]): void {
    if (block.signals === signals) return;
    const { kernels, rowAt, stopsAt, depth, mainStop } = this;
    const { rows, stride, length } = this.encoded;
    const bytes = new Uint8Array(kernels.memory.buffer);
    // Rounding may have made a signal longer than the unit.
    const total = (UNIT + Math.sqrt(length) / 2 + 1) ** 2;
    for (const [index, signal] of signals.entries()) {
      bytes.set(rows.subarray(signal * stride, signal * stride + 2 * this.stops[depth - 1]), rowAt);
      kernels.place(rowAt, index, block.rows, stride, block.facts, stopsAt, depth, mainStop, total);
    }
    block.signals = signals;
  }

  /**
   * A partner's gaps take some of a signal's sum of squares away, and move its mean. Both are bounded through the
   * fourth powers, and lower the dot product at which a pair may pass.
   */
  private setLimits({ signals, facts }: Block, partners: readonly number[]): void {
    const { gaps, fourths, length } = this.encoded;
    const limits = new Float32Array(this.kernels.memory.buffer, facts, 2 * BLOCK).fill(Infinity, 0, BLOCK);
    const partnerGaps = Math.max(...partners.map((signal) => gaps[signal]));
    for (const [index, signal] of signals.entries()) {
      const shared = length - gaps[signal] - partnerGaps;
      const lost = Math.sqrt(partnerGaps * fourths[signal]);
      const moved = (lost * partnerGaps) / shared;
      const isBounded = shared >= MIN_PAIRS && lost + moved < 1;
      limits[index] = isBounded ? UNIT * Math.sqrt(this.threshold * (1 - lost - moved)) : 0;
      limits[BLOCK + index] = isBounded ? UNIT * Math.sqrt(moved) : 0;
    }
  }

  /** The open pairs, as `a * BLOCK + b` by places in the blocks. Pass one array twice for the pairs within it. */
  openPairs(leads: readonly number[], partners: readonly number[]): Int32Array {
    const own = this.blocks[0];
    const others = leads === partners ? own : this.blocks[1];
    this.load(own, leads);
    this.load(others, partners);
    this.setLimits(own, partners);
    this.setLimits(others, leads);
    const { length, stride } = this.encoded;
    // Each coefficient is off by a half at most. The last term is for the single precision of the comparison.
    const slack = UNIT * Math.sqrt(length) + length / 4 + 1e-5 * UNIT ** 2;
    const blocks = [own.rows, own.facts, leads.length, others.rows, others.facts, partners.length];
    const unsettled = this.kernels.screen(...blocks, stride, this.stopsAt, this.depth, slack, this.openAt);
    if (this.depth < this.stops.length && unsettled * PAIRS_A_TILE_LEFT > leads.length * partners.length) {
      this.depth = this.stops.length;
      for (const block of this.blocks) block.signals = [];
      return this.openPairs(leads, partners);
    }
    const open = new Uint8Array(this.kernels.memory.buffer, this.openAt);
    const pairs: number[] = [];
    for (let a = 0; a < leads.length; a++) {
      for (let b = leads === partners ? a + 1 : 0; b < partners.length; b++) {
        const four = open[(a * BLOCK + b) >> 2];
        if (four === 0) b |= 3;
        else if (four & (1 << (b & 3))) pairs.push(a * BLOCK + b);
      }
    }
    return Int32Array.from(pairs);
  }
}
