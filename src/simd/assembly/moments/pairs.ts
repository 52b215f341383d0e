import { centred, centres, counts, panelBytes, squares, sums } from './centre';
import { LOST_ROWS, LOST_SQUARES, LOST_SUMS, lossOf, sumGaps } from './gaps';
import { allocate, firstPartner, HEADER_BYTES, leads, panels, RECORD_BYTES, signals } from './layout';
import { addColumns, addMoments } from './records';

// One matrix product of a centred block serves every pair. A pair then takes back what each of its signals had in
// the gaps of the other.

/** When less than this share of a sum of squares is left, too many digits have cancelled. */
const LEAST_LEFT: f64 = 1e-3;

/** Of four leads with every signal. */
let products: i32 = 0;

export function allocatePairs(): void {
  products = allocate(4 * panels * 32);
}

/** The dot products of two panels, kept in registers. */
function multiplyPanels(own: i32, other: i32, count: i32): void {
  let left = centred + own * panelBytes;
  let right = centred + other * panelBytes;
  const end = left + (count << 5);
  const zero = f64x2.splat(0);
  // biome-ignore format: the accumulators are laid out as the tile is
  let low0 = zero, low1 = zero, low2 = zero, low3 = zero,
      high0 = zero, high1 = zero, high2 = zero, high3 = zero;
  do {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let lead = v128.load64_splat(left);
    low0 = f64x2.add(low0, f64x2.mul(lead, low));
    high0 = f64x2.add(high0, f64x2.mul(lead, high));
    lead = v128.load64_splat(left, 8);
    low1 = f64x2.add(low1, f64x2.mul(lead, low));
    high1 = f64x2.add(high1, f64x2.mul(lead, high));
    lead = v128.load64_splat(left, 16);
    low2 = f64x2.add(low2, f64x2.mul(lead, low));
    high2 = f64x2.add(high2, f64x2.mul(lead, high));
    lead = v128.load64_splat(left, 24);
    low3 = f64x2.add(low3, f64x2.mul(lead, low));
    high3 = f64x2.add(high3, f64x2.mul(lead, high));
    left += 32;
    right += 32;
  } while (left < end);
  const to = products + (other << 5);
  inline.always(storePanel(to, low0, high0));
  inline.always(storePanel(to + panels * 32, low1, high1));
  inline.always(storePanel(to + panels * 64, low2, high2));
  inline.always(storePanel(to + panels * 96, low3, high3));
}

/** The six pairs within a panel take three products of vectors, where two panels take eight. */
function multiplyWithin(panel: i32, count: i32): void {
  let at = centred + panel * panelBytes;
  const end = at + (count << 5);
  let straight = f64x2.splat(0);
  let crossed = straight;
  let neighbours = straight;
  do {
    const low = v128.load(at);
    const high = v128.load(at, 16);
    const middle = v128.load(at, 8);
    const ends = v128.shuffle<f64>(low, high, 0, 3);
    straight = f64x2.add(straight, f64x2.mul(low, high));
    neighbours = f64x2.add(neighbours, f64x2.mul(ends, middle));
    crossed = f64x2.add(crossed, f64x2.mul(low, v128.shuffle<f64>(high, high, 1, 0)));
    at += 32;
  } while (at < end);
  const to = products + (panel << 5);
  const row = panels * 32;
  v128.store64_lane(to + 8, neighbours, 0);
  v128.store64_lane(to + 16, straight, 0);
  v128.store64_lane(to + 24, crossed, 0);
  v128.store64_lane(to + row + 16, crossed, 1);
  v128.store64_lane(to + row + 24, straight, 1);
  v128.store64_lane(to + 2 * row + 24, neighbours, 1);
}

function storePanel(at: i32, low: v128, high: v128): void {
  v128.store(at, low);
  v128.store(at, high, 16);
}

function ofBoth(totals: i32, a: i32, b: i32): v128 {
  return v128.load64_lane(totals + (b << 3), v128.load64_zero(totals + (a << 3)), 1);
}

function addPair(record: i32, a: i32, b: i32, product: f64, rows: i32, count: i32): void {
  const countA = load<f64>(counts + (a << 3));
  const countB = load<f64>(counts + (b << 3));
  if (countA == 0 || countB == 0) return;
  let n = countA;
  let pairSums = inline.always(ofBoth(sums, a, b));
  const allSquares = inline.always(ofBoth(squares, a, b));
  let pairSquares = allSquares;
  if (countB < count && a != b) {
    const loss = inline.always(lossOf(a, b));
    n -= load<i32>(loss, LOST_ROWS);
    pairSums = f64x2.sub(pairSums, v128.load64_zero(loss, LOST_SUMS));
    pairSquares = f64x2.sub(pairSquares, v128.load64_zero(loss, LOST_SQUARES));
  }
  if (countA < count && a != b) {
    const loss = inline.always(lossOf(b, a));
    pairSums = f64x2.sub(pairSums, v128.load64_lane(loss + LOST_SUMS, f64x2.splat(0), 1));
    pairSquares = f64x2.sub(pairSquares, v128.load64_lane(loss + LOST_SQUARES, f64x2.splat(0), 1));
  }
  if (n == 0) return;
  const offsets = f64x2.div(pairSums, f64x2.splat(n));
  pairSquares = f64x2.sub(pairSquares, f64x2.mul(pairSums, offsets));
  if (i64x2.bitmask(f64x2.ge(pairSquares, f64x2.mul(allSquares, f64x2.splat(LEAST_LEFT)))) == 3) {
    const corrected = product - f64x2.extract_lane(pairSums, 0) * f64x2.extract_lane(offsets, 1);
    inline.always(addMoments(record, n, inline.always(ofBoth(centres, a, b)), offsets, pairSquares, corrected));
  } else {
    addColumns(record, rows + (a << 3), rows + (b << 3), count);
  }
}

/** Adds a block that has been centred to the records of a state. */
export function addPairs(state: i32, rows: i32, count: i32): void {
  let record = state + HEADER_BYTES;
  for (let signal = 0; signal < signals; signal++, record += RECORD_BYTES) {
    inline.always(addPair(record, signal, signal, load<f64>(squares + (signal << 3)), rows, count));
  }
  if (leads > 0) sumGaps(rows, count);
  for (let a = 0; a < leads; a++) {
    if ((a & 3) == 0)
      for (let other = firstPartner(a) >> 2; other < panels; other++) {
        if (other == a >> 2) multiplyWithin(other, count);
        else multiplyPanels(a >> 2, other, count);
      }
    const ownProducts = products + (a & 3) * panels * 32;
    for (let b = firstPartner(a); b < signals; b++, record += RECORD_BYTES) {
      inline.always(addPair(record, a, b, load<f64>(ownProducts + (b << 3)), rows, count));
    }
  }
}
