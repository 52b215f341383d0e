import { studentTail } from '../significance/p-values';
import type { Stretch } from './moves';

/** The moments of two signals' moves in a stretch. */
interface Side {
  readonly n: number;
  readonly meanX: number;
  readonly meanY: number;
  readonly sdX: number;
  readonly sdY: number;
  /** 0 when either is flat: a stuck sensor no longer follows anything. */
  readonly r: number;
}

export interface Contrast {
  /** The correlation of the moves in the second stretch, less that in the first. */
  readonly change: number;
  /** In standard errors. */
  readonly z: number;
  readonly p: number;
}

export const FEWEST_PAIRS = 10;
/** Fisher's z has this many times the variance on ranks. */
const RANK_VARIANCE = 1.06;
const NEARLY_ONE = 0.999;
const FLAT = 1e-5;
const FEWEST_BATCHES = 24;
const SHORTEST_BATCH = 2;

/** Compares the correlation of two signals' moves between stretches. Centred ranks are safe in plain running sums. */
export class MovePair {
  private x: Float64Array = new Float64Array(0);
  private y: Float64Array = this.x;
  private sums: Float64Array = this.x;

  /** Turns to another pair, and keeps the storage. */
  load(x: Float64Array, y: Float64Array): this {
    this.x = x;
    this.y = y;
    if (this.sums.length < 6 * (x.length + 1)) this.sums = new Float64Array(6 * (x.length + 1));
    const { sums } = this;
    for (let i = 0, at = 0; i < x.length; i++, at += 6) {
      const isPair = !Number.isNaN(x[i] + y[i]);
      const u = isPair ? x[i] : 0;
      const v = isPair ? y[i] : 0;
      sums[at + 6] = sums[at] + (isPair ? 1 : 0);
      sums[at + 7] = sums[at + 1] + u;
      sums[at + 8] = sums[at + 2] + v;
      sums[at + 9] = sums[at + 3] + u * u;
      sums[at + 10] = sums[at + 4] + v * v;
      sums[at + 11] = sums[at + 5] + u * v;
    }
    return this;
  }

  side([from, to]: Stretch): Side {
    const { sums } = this;
    const n = sums[6 * to] - sums[6 * from];
    const mean = (field: number): number => (sums[6 * to + field] - sums[6 * from + field]) / n;
    const meanX = mean(1);
    const meanY = mean(2);
    const sdX = Math.sqrt(mean(3) - meanX * meanX);
    const sdY = Math.sqrt(mean(4) - meanY * meanY);
    const r = sdX > FLAT && sdY > FLAT ? (mean(5) - meanX * meanY) / (sdX * sdY) : 0;
    return { n, meanX, meanY, sdX, sdY, r: Math.max(-NEARLY_ONE, Math.min(NEARLY_ONE, r)) };
  }

  /** The textbook z for two correlations, or `NaN` when a stretch has too few pairs. */
  plainZ(first: Stretch, second: Stretch): number {
    const a = this.side(first);
    const b = this.side(second);
    if (Math.min(a.n, b.n) < FEWEST_PAIRS) return NaN;
    return Math.abs(Math.atanh(b.r) - Math.atanh(a.r)) / Math.sqrt(RANK_VARIANCE * (1 / (a.n - 3) + 1 / (b.n - 3)));
  }

  /** Widens the textbook error by how much r really varies between batches within each stretch. */
  contrast(first: Stretch, second: Stretch): Contrast {
    const plainZ = this.plainZ(first, second);
    if (Number.isNaN(plainZ)) return { change: NaN, z: NaN, p: NaN };
    const pairs = this.side(first).n + this.side(second).n;
    const size = Math.max(SHORTEST_BATCH, Math.floor(pairs / Math.max(FEWEST_BATCHES, Math.sqrt(pairs))));
    const batches = [first, second].flatMap((stretch) => this.batchInfluences(stretch, size));
    const freedom = batches.length - 2;
    const variance = batches.reduce((sum, influence) => sum + influence * influence, 0) / freedom / size;
    const z = plainZ / Math.sqrt(Math.max(1, variance / RANK_VARIANCE));
    return { change: this.side(second).r - this.side(first).r, z, p: studentTail(z, freedom) };
  }

  /** Each batch's pull on Fisher's z of its stretch. */
  private batchInfluences(stretch: Stretch, size: number): number[] {
    const { meanX, meanY, sdX, sdY, r } = this.side(stretch);
    const batches: number[] = [];
    for (let i = stretch[0], count = 0, sum = 0; i < stretch[1]; i++) {
      if (Number.isNaN(this.x[i] + this.y[i])) continue;
      const u = (this.x[i] - meanX) / sdX;
      const v = (this.y[i] - meanY) / sdY;
      if (r !== 0) sum += (u * v - (r * (u * u + v * v)) / 2) / (1 - r * r);
      if (++count % size > 0) continue;
      batches.push(sum);
      sum = 0;
    }
    return batches;
  }
}
