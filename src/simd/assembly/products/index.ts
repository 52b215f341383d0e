// Exact dot products of chosen pairs among signals that have no gaps.
//
// The signals come a segment at a time, and are kept in slices: one slice of every signal, then the next. All the
// tiles are taken through one slice while it is in the cache.

import { laneSum } from '../lanes';

const SLICE_BYTES: i32 = 2048;
/** The odd cache line keeps the signals out of each other's cache sets. */
const ROW_BYTES: i32 = SLICE_BYTES + 64;
/** A tile is the indexes (i32) of two leads and four partners. */
const TILE_BYTES: i32 = 24;

export { heapStart } from '../heap';

function addTo(total: i32, lanes: v128): void {
  store<f64>(total, load<f64>(total) + laneSum(lanes));
}

/**
 * Centres `slices` slices at `from`, and deals them out `step` bytes apart. Their sum and their sum of squares are
 * added to the two doubles at `totals`, the squares just as `multiply` would add them, so that twins get an r of 1.
 */
export function centre(from: i32, slices: i32, mean: f64, to: i32, step: i32, totals: i32): void {
  const means = f64x2.splat(mean);
  for (; slices > 0; slices--, from += SLICE_BYTES, to += step) {
    let sums = f64x2.splat(0);
    let squares = sums;
    for (let at = 0; at < SLICE_BYTES; at += 16) {
      const centred = f64x2.sub(v128.load(from + at), means);
      v128.store(to + at, centred);
      sums = f64x2.add(sums, centred);
      squares = f64x2.add(squares, f64x2.mul(centred, centred));
    }
    addTo(totals, sums);
    addTo(totals + 8, squares);
  }
}

/** Adds the products over the first `bytes` of a slice to `totals`, which has eight doubles for each tile. */
export function multiply(slice: i32, bytes: i32, tiles: i32, tileCount: i32, totals: i32): void {
  for (const end = tiles + tileCount * TILE_BYTES; tiles < end; tiles += TILE_BYTES, totals += 64) {
    const upperRow: usize = slice + load<i32>(tiles) * ROW_BYTES;
    const lowerRow: usize = slice + load<i32>(tiles, 4) * ROW_BYTES;
    const row0: usize = slice + load<i32>(tiles, 8) * ROW_BYTES;
    const row1: usize = slice + load<i32>(tiles, 12) * ROW_BYTES;
    const row2: usize = slice + load<i32>(tiles, 16) * ROW_BYTES;
    const row3: usize = slice + load<i32>(tiles, 20) * ROW_BYTES;
    const zero = f64x2.splat(0);
    // biome-ignore format: the accumulators are laid out as the tile is
    let s00 = zero, s01 = zero, s02 = zero, s03 = zero,
        s10 = zero, s11 = zero, s12 = zero, s13 = zero;
    let at = 0;
    do {
      const upper = v128.load(upperRow + at);
      const lower = v128.load(lowerRow + at);
      let y = v128.load(row0 + at);
      s00 = f64x2.add(s00, f64x2.mul(upper, y));
      s10 = f64x2.add(s10, f64x2.mul(lower, y));
      y = v128.load(row1 + at);
      s01 = f64x2.add(s01, f64x2.mul(upper, y));
      s11 = f64x2.add(s11, f64x2.mul(lower, y));
      y = v128.load(row2 + at);
      s02 = f64x2.add(s02, f64x2.mul(upper, y));
      s12 = f64x2.add(s12, f64x2.mul(lower, y));
      y = v128.load(row3 + at);
      s03 = f64x2.add(s03, f64x2.mul(upper, y));
      s13 = f64x2.add(s13, f64x2.mul(lower, y));
      at += 16;
    } while (at < bytes);
    inline.always(addTo(totals, s00));
    inline.always(addTo(totals + 8, s01));
    inline.always(addTo(totals + 16, s02));
    inline.always(addTo(totals + 24, s03));
    inline.always(addTo(totals + 32, s10));
    inline.always(addTo(totals + 40, s11));
    inline.always(addTo(totals + 48, s12));
    inline.always(addTo(totals + 56, s13));
  }
}
