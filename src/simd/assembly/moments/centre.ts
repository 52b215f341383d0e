import { allocate, blockRows, panels, rowBytes } from './layout';

// A block is some rows of one group. Each signal is centred on its first value in the block, which is exact for a
// flat signal and costs no pass of its own, and a gap becomes zero.

// The totals of a block lie in four arrays, with an f64 for each signal.
export let centres: i32 = 0;
export let sums: i32 = 0;
export let squares: i32 = 0;
export let counts: i32 = 0;
/** Panel by panel, and within one row by row. */
export let centred: i32 = 0;
export let panelBytes: i32 = 0;

export function allocateCentred(): void {
  centres = allocate(panels * 128);
  sums = centres + panels * 32;
  squares = sums + panels * 32;
  counts = squares + panels * 32;
  // The odd cache line keeps the panels out of each other's cache sets.
  panelBytes = blockRows * 32 + 64;
  centred = allocate(panels * panelBytes);
}

export function startBlock(rows: i32, count: i32): void {
  const zero = f64x2.splat(0);
  for (let lanes = 0; lanes < panels * 32; lanes += 16) {
    let firsts = v128.load(rows + lanes);
    for (let row = 1; row < count && v128.any_true(f64x2.ne(firsts, firsts)); row++) {
      firsts = v128.bitselect(firsts, v128.load(rows + row * rowBytes + lanes), f64x2.eq(firsts, firsts));
    }
    v128.store(centres + lanes, v128.and(firsts, f64x2.eq(firsts, firsts)));
    v128.store(sums + lanes, zero);
    v128.store(squares + lanes, zero);
    v128.store(counts + lanes, zero);
  }
}

function addTo(at: i32, low: v128, high: v128): void {
  v128.store(at, f64x2.add(v128.load(at), low));
  v128.store(at, f64x2.add(v128.load(at, 16), high), 16);
}

/** Centres the rows from `from` up to `to`, and adds them to the totals and to the panels of a bucket. */
export function centreRows(rows: i32, from: i32, to: i32, bucket: i32): void {
  const step = rowBytes;
  const end = rows + to * step;
  for (let panel = 0; panel < panels; panel++) {
    const lanes = panel << 5;
    const centreLow = v128.load(centres + lanes);
    const centreHigh = v128.load(centres + lanes, 16);
    let sumLow = f64x2.splat(0);
    let sumHigh = sumLow;
    let squaresLow = sumLow;
    let squaresHigh = sumLow;
    let count = sumLow;
    let at = rows + from * step + lanes;
    let cell = centred + panel * panelBytes + (from << 5);
    do {
      let low = v128.load(at);
      let high = v128.load(at, 16);
      const hasLow = f64x2.eq(low, low);
      const hasHigh = f64x2.eq(high, high);
      low = v128.and(f64x2.sub(low, centreLow), hasLow);
      high = v128.and(f64x2.sub(high, centreHigh), hasHigh);
      v128.store(cell, low);
      v128.store(cell, high, 16);
      sumLow = f64x2.add(sumLow, low);
      sumHigh = f64x2.add(sumHigh, high);
      squaresLow = f64x2.add(squaresLow, f64x2.mul(low, low));
      squaresHigh = f64x2.add(squaresHigh, f64x2.mul(high, high));
      count = i32x4.sub(count, i16x8.narrow_i32x4_s(hasLow, hasHigh));
      at += step;
      cell += 32;
    } while (at < end);
    const countLow = f64x2.convert_low_i32x4_s(count);
    const countHigh = f64x2.convert_low_i32x4_s(v128.shuffle<i64>(count, count, 1, 1));
    inline.always(addTo(sums + lanes, sumLow, sumHigh));
    inline.always(addTo(squares + lanes, squaresLow, squaresHigh));
    inline.always(addTo(counts + lanes, countLow, countHigh));
    const own = bucket + panel * 48;
    sumLow = f64x2.add(sumLow, f64x2.mul(countLow, centreLow));
    inline.always(addTo(own, sumLow, f64x2.add(sumHigh, f64x2.mul(countHigh, centreHigh))));
    v128.store(own, i32x4.add(v128.load(own, 32), count), 32);
  }
}
