import { rowBytes } from './layout';

// A record holds the centred moments of two signals over the rows in which both have a value, one signal in each
// lane. A mean is an anchor plus a small offset: it keeps its digits far from zero, and stays exact when flat.
const ANCHORS: i32 = 0;
const OFFSETS: i32 = 16;
const SQUARES: i32 = 32;
const COUNT: i32 = 48;
const PRODUCT: i32 = 56;

/** Adds the moments of further rows, by the update of Chan, Golub and LeVeque. */
function addMoments(record: i32, n: f64, anchors: v128, offsets: v128, squares: v128, product: f64): void {
  const before = load<f64>(record, COUNT);
  if (before == 0) {
    v128.store(record, anchors, ANCHORS);
    v128.store(record, offsets, OFFSETS);
  }
  const share = n / (before + n);
  const ownOffsets = v128.load(record, OFFSETS);
  const shift = f64x2.add(f64x2.sub(anchors, v128.load(record, ANCHORS)), f64x2.sub(offsets, ownOffsets));
  const weighted = f64x2.mul(shift, f64x2.splat(before * share));
  const between = f64x2.extract_lane(weighted, 0) * f64x2.extract_lane(shift, 1);
  v128.store(record, f64x2.add(ownOffsets, f64x2.mul(shift, f64x2.splat(share))), OFFSETS);
  v128.store(record, f64x2.add(v128.load(record, SQUARES), f64x2.add(squares, f64x2.mul(weighted, shift))), SQUARES);
  store<f64>(record, before + n, COUNT);
  store<f64>(record, load<f64>(record, PRODUCT) + product + between, PRODUCT);
}

export function addRecord(record: i32, other: i32): void {
  const n = load<f64>(other, COUNT);
  if (n == 0) return;
  const squares = v128.load(other, SQUARES);
  addMoments(record, n, v128.load(other, ANCHORS), v128.load(other, OFFSETS), squares, load<f64>(other, PRODUCT));
}

/** Adds two signals of a block as they are, in two passes over the rows in which both have a value. */
export function addColumns(record: i32, a: i32, b: i32, rows: i32): void {
  const end = rows * rowBytes;
  let n: f64 = 0;
  let anchors = f64x2.splat(0);
  let sums = f64x2.splat(0);
  for (let at: i32 = 0; at < end; at += rowBytes) {
    const row = v128.load64_lane(b + at, v128.load64_zero(a + at), 1);
    if (!i64x2.all_true(f64x2.eq(row, row))) continue;
    if (n++ == 0) anchors = row;
    sums = f64x2.add(sums, f64x2.sub(row, anchors));
  }
  if (n == 0) return;
  const offsets = f64x2.div(sums, f64x2.splat(n));
  let squares = f64x2.splat(0);
  let products = f64x2.splat(0);
  for (let at: i32 = 0; at < end; at += rowBytes) {
    const row = v128.load64_lane(b + at, v128.load64_zero(a + at), 1);
    if (!i64x2.all_true(f64x2.eq(row, row))) continue;
    const centred = f64x2.sub(f64x2.sub(row, anchors), offsets);
    squares = f64x2.add(squares, f64x2.mul(centred, centred));
    products = f64x2.add(products, f64x2.mul(centred, v128.shuffle<f64>(centred, centred, 1, 0)));
  }
  addMoments(record, n, anchors, offsets, squares, f64x2.extract_lane(products, 0));
}

// Exported apart, since the compiler takes `export function` with a vector for a call from JavaScript.
export { addMoments };
