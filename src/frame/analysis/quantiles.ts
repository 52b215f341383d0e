import { badOption } from '../../common/options';
import { buckets, eachBlock, keptOf, kernels } from './blocks';
import { type Totals, totalsOf } from './statistics';

/** Fewer values than this are simply sorted. */
const FEW = 512;

/** The values of these ranks, which must not fall. Counting by bucket finds the few values near each. */
function valuesAtRanks(values: Float64Array, { min, max }: Totals, ranks: readonly number[], passes = 4): number[] {
  if (min === max) return ranks.map(() => min);
  const scale = (Math.min(buckets.length - 1, values.length >> 3) - 1) / (max - min);
  if (values.length < FEW || passes === 0 || !(scale > 0 && scale < Infinity)) {
    // A typed array sorts NaN last.
    const sorted = values.toSorted();
    return ranks.map((rank) => sorted[rank]);
  }
  buckets.fill(0);
  eachBlock(values, (count) => kernels.countByBucket(count, min, scale));
  const counts = buckets.slice();
  const isWanted = buckets.fill(0);
  let bucket = 1;
  let below = 0;
  let skipped = 0;
  const narrowedRanks = ranks.map((rank) => {
    for (; below + counts[bucket] <= rank; below += counts[bucket++]) if (!isWanted[bucket]) skipped += counts[bucket];
    isWanted[bucket] = 1;
    return rank - skipped;
  });
  const near = keptOf(values, below + counts[bucket] - skipped, (count) => kernels.keepBuckets(count, min, scale));
  return valuesAtRanks(near, totalsOf(near), narrowedRanks, passes - 1);
}

/** The value that lies this share of the way from one to the next. */
export function between(below: number, above: number, share: number): number {
  if (below === above) return below;
  return Number.isFinite(above - below) ? below + (above - below) * share : below * (1 - share) + above * share;
}

/** By linear interpolation, as in pandas and NumPy, and R's type 7. NaN is skipped. */
export function quantilesOf(values: Float64Array, fractions: readonly number[], totals = totalsOf(values)): number[] {
  const odd = fractions.findIndex((fraction) => !(typeof fraction === 'number' && fraction >= 0 && fraction <= 1));
  if (odd >= 0) throw badOption('fraction', fractions[odd], 'a number from 0 to 1');
  if (totals.count === 0) return fractions.map(() => Number.NaN);
  const positions = fractions.map((fraction) => fraction * (totals.count - 1));
  const ranks = [...new Set(positions.flatMap((at) => [Math.floor(at), Math.ceil(at)]))].sort((a, b) => a - b);
  const found = valuesAtRanks(values, totals, ranks);
  const valueAt = (rank: number): number => found[ranks.indexOf(rank)];
  return positions.map((at) => between(valueAt(Math.floor(at)), valueAt(Math.ceil(at)), at % 1));
}
