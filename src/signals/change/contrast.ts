import { studentTail } from '../significance/p-values';
import type { Stretch } from './moves';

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
const FLAT_VARIANCE = 1e-10;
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
    let n = 0;
    let sumX = 0;
    let sumY = 0;
    let xx = 0;
    let yy = 0;
    let xy = 0;
    for (let i = 0, at = 6; i < x.length; i++, at += 6) {
      const u = x[i];
      const v = y[i];
      if (!Number.isNaN(u + v)) {
        n++;
        sumX += u;
        sumY += v;
        xx += u * u;
        yy += v * v;
        xy += u * v;
      }
      sums[at] = n;
      sums[at + 1] = sumX;
      sums[at + 2] = sumY;
      sums[at + 3] = xx;
      sums[at + 4] = yy;
      sums[at + 5] = xy;
    }
    return this;
  }

  private sum(field: number, from: number, to: number): number {
    return this.sums[6 * to + field] - this.sums[6 * from + field];
  }

  /** The number of complete pairs among the moves from `from` up to `to`. */
  count(from: number, to: number): number {
    return this.sum(0, from, to);
  }

  /** 0 when either is flat: a stuck sensor no longer follows anything. */
  r(from: number, to: number): number {
    const n = this.count(from, to);
    const sumX = this.sum(1, from, to);
    const sumY = this.sum(2, from, to);
    const xx = n * this.sum(3, from, to) - sumX * sumX;
    const yy = n * this.sum(4, from, to) - sumY * sumY;
    const flat = FLAT_VARIANCE * n * n;
    if (!(xx > flat && yy > flat)) return 0;
    const r = (n * this.sum(5, from, to) - sumX * sumY) / Math.sqrt(xx * yy);
    return Math.max(-NEARLY_ONE, Math.min(NEARLY_ONE, r));
  }

  /** The textbook z between the correlations of two stretches, or `NaN` when one has too few pairs. */
  plainZ(firstFrom: number, firstTo: number, secondFrom: number, secondTo: number): number {
    const firstCount = this.count(firstFrom, firstTo);
    const secondCount = this.count(secondFrom, secondTo);
    if (firstCount < FEWEST_PAIRS || secondCount < FEWEST_PAIRS) return NaN;
    const first = this.r(firstFrom, firstTo);
    const second = this.r(secondFrom, secondTo);
    // The difference of Fisher's z, in one logarithm.
    const difference = Math.log(((1 + second) * (1 - first)) / ((1 - second) * (1 + first))) / 2;
    return Math.abs(difference) / Math.sqrt(RANK_VARIANCE * (1 / (firstCount - 3) + 1 / (secondCount - 3)));
  }

  /** Widens the textbook error by how much r really varies between batches within each stretch. */
  contrast(first: Stretch, second: Stretch): Contrast {
    const plainZ = this.plainZ(...first, ...second);
    if (Number.isNaN(plainZ)) return { change: NaN, z: NaN, p: NaN };
    const pairs = this.count(...first) + this.count(...second);
    const size = Math.max(SHORTEST_BATCH, Math.floor(pairs / Math.max(FEWEST_BATCHES, Math.sqrt(pairs))));
    const batches = [...this.batchInfluences(first, size), ...this.batchInfluences(second, size)];
    const freedom = batches.length - 2;
    const variance = batches.reduce((sum, influence) => sum + influence * influence, 0) / freedom / size;
    const z = plainZ / Math.sqrt(Math.max(1, variance / RANK_VARIANCE));
    return { change: this.r(...second) - this.r(...first), z, p: studentTail(z, freedom) };
  }

  /** Each batch's pull on Fisher's z of its stretch. */
  private batchInfluences([from, to]: Stretch, size: number): number[] {
    const { x, y } = this;
    const r = this.r(from, to);
    const mean = (field: number): number => this.sum(field, from, to) / this.count(from, to);
    const meanX = mean(1);
    const meanY = mean(2);
    const perSdX = 1 / Math.sqrt(mean(3) - meanX * meanX);
    const perSdY = 1 / Math.sqrt(mean(4) - meanY * meanY);
    const batches: number[] = [];
    for (let i = from, count = 0, sum = 0; i < to; i++) {
      if (Number.isNaN(x[i] + y[i])) continue;
      const u = (x[i] - meanX) * perSdX;
      const v = (y[i] - meanY) * perSdY;
      sum += u * v - (r * (u * u + v * v)) / 2;
      if (++count < size) continue;
      batches.push(r === 0 ? 0 : sum / (1 - r * r));
      sum = count = 0;
    }
    return batches;
  }
}
