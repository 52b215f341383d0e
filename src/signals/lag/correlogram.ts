import { correlation } from '../correlation';
import { isFlat, MIN_PAIRS } from '../pearson';
import { type Blocks, CrossProducts } from './cross-products';
import { overlap } from './shift';

/** Pearson's r on the overlapping samples, and their number, at `lag + reach` for every lag. */
export interface Correlogram {
  readonly r: Float64Array;
  readonly n: Float64Array;
}

/** Sums over the readings of one signal that have a partner in another, by how far ahead the partner is. */
interface Overlaps {
  readonly count: Float64Array;
  readonly sum: Float64Array;
  readonly squares: Float64Array;
}

/** Where a signal has readings. Signals from the same rows usually share one, and with it their overlaps. */
interface Presence {
  readonly fixed: Blocks;
  readonly shifted: Blocks;
}

interface Prepared {
  /** Standardised, with 0 in gaps. */
  readonly centred: Float64Array;
  /** `null` when there are no gaps. */
  readonly presence: Presence | null;
  readonly overlaps: Map<Presence | null, Overlaps>;
  fixed?: Blocks;
  shifted?: Blocks;
  squared?: Blocks;
}

/** An overlap with less than this share of a signal's variance drowns in the rounding of the transform. */
const LEAST_SHARE = 1e-6;

/** Scaled to a sum of squares of 1. */
function standardised(x: Float64Array): { centred: Float64Array; complete: boolean } {
  let sum = 0;
  let count = 0;
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i])) continue;
    sum += x[i];
    count++;
  }
  const mean = sum / count;
  const centred = new Float64Array(x.length);
  let squares = 0;
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i])) continue;
    centred[i] = x[i] - mean;
    squares += centred[i] * centred[i];
  }
  const scale = 1 / Math.sqrt(squares);
  for (let i = 0; i < x.length; i++) centred[i] *= scale;
  return { centred, complete: count === x.length };
}

/** Without gaps, a shift only drops samples from one end. */
function overlapsByEnds(x: Float64Array, reach: number): Overlaps {
  const [count, sum, squares] = [0, 1, 2].map(() => new Float64Array(2 * reach + 1));
  count[reach] = x.length;
  squares[reach] = 1;
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i];
  sum[reach] = total;
  for (let lag = 1; lag <= reach; lag++) {
    for (const side of [-1, 1]) {
      const at = reach + side * lag;
      const dropped = x[side > 0 ? x.length - lag : lag - 1];
      count[at] = x.length - lag;
      sum[at] = sum[at - side] - dropped;
      squares[at] = squares[at - side] - dropped * dropped;
    }
  }
  return { count, sum, squares };
}

/** The correlograms between equally long signals on one grid. Gaps keep their place. `reach` is below the length. */
export class Correlograms {
  private readonly products: CrossProducts;
  private readonly prepared: Prepared[] = [];
  private readonly presences: Map<string, Presence> = new Map();
  private whole?: Presence;

  constructor(
    private readonly signals: readonly Float64Array[],
    private readonly reach: number,
  ) {
    this.products = new CrossProducts(signals[0].length, reach);
  }

  between(a: number, b: number): Correlogram {
    const { products, reach } = this;
    const x = this.prepare(a);
    const y = this.prepare(b);
    x.fixed ??= products.fixed(x.centred);
    y.shifted ??= products.shifted(y.centred);
    const r = products.sums(x.fixed, y.shifted);
    const ofX = this.overlapsOf(x, y.presence);
    const ofY = this.overlapsOf(y, x.presence);
    for (let at = 0, mirrored = 2 * reach; mirrored >= 0; at++, mirrored--) {
      const n = ofX.count[at];
      const xx = ofX.squares[at] - ofX.sum[at] ** 2 / n;
      const yy = ofY.squares[mirrored] - ofY.sum[mirrored] ** 2 / n;
      if (n < MIN_PAIRS) r[at] = NaN;
      else if (xx > LEAST_SHARE && yy > LEAST_SHARE) {
        r[at] = (r[at] - (ofX.sum[at] * ofY.sum[mirrored]) / n) / Math.sqrt(xx * yy);
      } else r[at] = this.direct(a, b, at - reach);
    }
    return { r, n: ofX.count };
  }

  private direct(a: number, b: number, lag: number): number {
    const [x, y] = overlap(this.signals[a], this.signals[b], lag);
    return isFlat(x) || isFlat(y) ? NaN : correlation(x, y).r;
  }

  private prepare(index: number): Prepared {
    if (this.prepared[index] === undefined) {
      const { centred, complete } = standardised(this.signals[index]);
      const presence = complete ? null : this.presenceOf(this.signals[index]);
      this.prepared[index] = { centred, presence, overlaps: new Map() };
    }
    return this.prepared[index];
  }

  private presenceOf(x: Float64Array): Presence {
    const flags = Buffer.allocUnsafe(x.length);
    for (let i = 0; i < x.length; i++) flags[i] = Number.isNaN(x[i]) ? 0 : 1;
    const key = flags.toString('latin1');
    let presence = this.presences.get(key);
    if (presence === undefined) {
      const ones = new Float64Array(flags);
      presence = { fixed: this.products.fixed(ones), shifted: this.products.shifted(ones) };
      this.presences.set(key, presence);
    }
    return presence;
  }

  private everywhere(): Presence {
    this.whole ??= this.presenceOf(new Float64Array(this.signals[0].length));
    return this.whole;
  }

  private overlapsOf(x: Prepared, partner: Presence | null): Overlaps {
    let overlaps = x.overlaps.get(partner);
    if (overlaps === undefined) {
      const complete = x.presence === null && partner === null;
      overlaps = complete ? overlapsByEnds(x.centred, this.reach) : this.overlapsByTransform(x, partner);
      x.overlaps.set(partner, overlaps);
    }
    return overlaps;
  }

  private overlapsByTransform(x: Prepared, partner: Presence | null): Overlaps {
    const { products } = this;
    const { shifted } = partner ?? this.everywhere();
    x.fixed ??= products.fixed(x.centred);
    x.squared ??= products.fixed(x.centred.map((value) => value * value));
    return {
      count: products.sums((x.presence ?? this.everywhere()).fixed, shifted).map(Math.round),
      sum: products.sums(x.fixed, shifted),
      squares: products.sums(x.squared, shifted),
    };
  }
}
