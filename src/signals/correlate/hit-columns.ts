import { orderOfNumbers } from '../../frame/sort-numbers';
import { discard } from '../discard';
import { FIELD, HIT_LENGTH, type Hits, hitCount } from './hits';

/** The hits of one group, and the code in the result for each of its signals. */
export interface CodedHits {
  readonly hits: readonly Hits[];
  readonly codes: Int32Array;
}

/** A row for each hit. `owner` is the index of its group. */
export type HitColumns = Record<'owner' | 'a' | 'b', Int32Array> & Record<NumberField, Float64Array>;

type NumberField = (typeof NUMBER_FIELDS)[number];

const NUMBER_FIELDS = ['r', 'n', 'lag', 'nEff', 'p'] as const;
/** Strengths that differ by rounding alone are ties, so that the order does not depend on the plan. */
const STRENGTH_STEPS = 2 ** 30;
/** Millions of hits are first dealt into bands of strength, each of which is then sorted within the cache. */
const BAND_BITS = 18;
const BANDS = (STRENGTH_STEPS >> BAND_BITS) + 1;

function weakness(r: number): number {
  return ((1 - Math.abs(r)) * STRENGTH_STEPS + 0.5) | 0;
}

/** The first row of each band, and then the number of rows. */
function bandStarts(parts: readonly Hits[]): Int32Array {
  const starts = new Int32Array(BANDS + 1);
  for (const hits of parts)
    for (let at = FIELD.r; at < hits.length; at += HIT_LENGTH) starts[(weakness(hits[at]) >> BAND_BITS) + 1]++;
  for (let band = 0; band < BANDS; band++) starts[band + 1] += starts[band];
  return starts;
}

function deal(hits: Hits, owner: number, codes: Int32Array, nextRows: Int32Array, into: HitColumns): void {
  const { owner: owners, a, b, r, n, lag, nEff, p } = into;
  for (let at = 0; at < hits.length; at += HIT_LENGTH) {
    const row = nextRows[weakness(hits[at + FIELD.r]) >> BAND_BITS]++;
    a[row] = codes[hits[at + FIELD.a]];
    b[row] = codes[hits[at + FIELD.b]];
    r[row] = hits[at + FIELD.r];
    n[row] = hits[at + FIELD.n];
    nEff[row] = hits[at + FIELD.nEff];
    // Pages that are never written take no memory.
    if (owner !== 0) owners[row] = owner;
    if (hits[at + FIELD.lag] !== 0) lag[row] = hits[at + FIELD.lag];
    if (hits[at + FIELD.p] !== 0) p[row] = hits[at + FIELD.p];
  }
}

/** Puts the rows from `start` on in this order, in place. */
export function reorder(columns: readonly (Int32Array | Float64Array)[], start: number, order: Int32Array): void {
  const before = new Float64Array(order.length);
  for (const column of columns) {
    const rows = column.subarray(start, start + order.length);
    if (isConstant(rows)) continue;
    before.set(rows);
    for (let row = 0; row < order.length; row++) rows[row] = before[order[row]];
  }
}

function isConstant(values: Int32Array | Float64Array): boolean {
  for (let row = 1; row < values.length; row++) if (values[row] !== values[0]) return false;
  return true;
}

function sortBand(columns: HitColumns, start: number, end: number): void {
  const keys = columns.r.slice(start, end);
  for (let row = 0; row < keys.length; row++) keys[row] = weakness(keys[row]);
  reorder(Object.values(columns), start, orderOfNumbers(keys));
}

/** The strongest first. The hits are used up. */
export function hitColumns(groups: readonly CodedHits[]): HitColumns {
  const parts = groups.flatMap(({ hits }) => hits);
  const count = hitCount(parts);
  const [owner, a, b] = [0, 1, 2].map(() => new Int32Array(count));
  const [r, n, lag, nEff, p] = NUMBER_FIELDS.map(() => new Float64Array(count));
  const columns = { owner, a, b, r, n, lag, nEff, p };
  const starts = bandStarts(parts);
  const nextRows = starts.slice();
  for (const [index, { hits, codes }] of groups.entries()) {
    for (const part of hits) {
      deal(part, index, codes, nextRows, columns);
      discard([part]);
    }
  }
  for (let band = 0; band < BANDS; band++)
    if (starts[band + 1] - starts[band] > 1) sortBand(columns, starts[band], starts[band + 1]);
  return columns;
}
