import { badOption } from '../../common/options';
import { extremeOf, sumAndCount } from './statistics';

const BUCKETS = 4096;
/** Fewer values than this are simply sorted. */
const FEW = 512;

/** The values of these ranks, which must not fall. Counting by bucket finds the few values near each. */
function valuesAtRanks(values: Float64Array, ranks: readonly number[], passes = 4): number[] {
  const least = extremeOf(values, 1);
  const range = extremeOf(values, -1) - least;
  if (range === 0) return ranks.map(() => least);
  const buckets = Math.min(BUCKETS, values.length >> 3);
  const scale = (buckets - 1) / range;
  if (values.length < FEW || passes === 0 || !(scale > 0 && scale < Number.POSITIVE_INFINITY)) {
    // A typed array sorts NaN last.
    const sorted = values.toSorted();
    return ranks.map((rank) => sorted[rank]);
  }
  // Bucket 0 takes NaN.
  const counts = new Int32Array(buckets + 1);
  for (let at = 0; at < values.length; at++) counts[((values[at] - least) * scale + 1) | 0]++;
  const isWanted = new Uint8Array(buckets + 1);
  let bucket = 1;
  let below = 0;
  let skipped = 0;
  const narrowedRanks = ranks.map((rank) => {
    for (; below + counts[bucket] <= rank; below += counts[bucket++]) if (!isWanted[bucket]) skipped += counts[bucket];
    isWanted[bucket] = 1;
    return rank - skipped;
  });
  const near = new Float64Array(below + counts[bucket] - skipped);
  for (let at = 0, count = 0; at < values.length; at++) {
    if (isWanted[((values[at] - least) * scale + 1) | 0]) near[count++] = values[at];
  }
  return valuesAtRanks(near, narrowedRanks, passes - 1);
}

/** By linear interpolation, as in pandas and NumPy, and R's type 7. NaN is skipped. */
export function quantilesOf(values: Float64Array, fractions: readonly number[]): number[] {
  const odd = fractions.findIndex((fraction) => !(typeof fraction === 'number' && fraction >= 0 && fraction <= 1));
  if (odd >= 0) throw badOption('fraction', fractions[odd], 'a number from 0 to 1');
  const { count } = sumAndCount(values);
  if (count === 0) return fractions.map(() => Number.NaN);
  const positions = fractions.map((fraction) => fraction * (count - 1));
  const ranks = [...new Set(positions.flatMap((at) => [Math.floor(at), Math.ceil(at)]))].sort((a, b) => a - b);
  const found = valuesAtRanks(values, ranks);
  return positions.map((position) => {
    const [below, above] = [Math.floor(position), Math.ceil(position)].map((rank) => found[ranks.indexOf(rank)]);
    const share = position % 1;
    if (below === above) return below;
    return Number.isFinite(above - below) ? below + (above - below) * share : below * (1 - share) + above * share;
  });
}
