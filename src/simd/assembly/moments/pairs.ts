import { centred, centres, counts, panelBytes, squares, sums } from './centre';
import {
  allocate,
  allocateZeroed,
  firstPartner,
  HEADER_BYTES,
  leads,
  pairs,
  panels,
  RECORD_BYTES,
  rowBytes,
  signals,
} from './layout';
import { addColumns, addMoments } from './records';

// One matrix product of a centred block serves every pair. A pair then takes back what each of its signals had in
// the gaps of the other.

// What a pair takes back, with one signal in each lane.
const LOST_SUMS: i32 = 0;
const LOST_SQUARES: i32 = 16;
const LOST_ROWS: i32 = 32;
const LOSS_BYTES: i32 = 48;

/** When less than this share of a sum of squares is left, too many digits have cancelled. */
const LEAST_LEFT: f64 = 1e-3;

let losses: i32 = 0;
/** Of four leads with every signal. */
let products: i32 = 0;

export function allocatePairs(): void {
  losses = allocateZeroed(pairs * LOSS_BYTES);
  products = allocate(4 * panels * 32);
}

function addLoss(lane: i32, signal: i32, raw: i32, row: i32): void {
  const value = load<f64>(centred + (signal >> 2) * panelBytes + (row << 5) + ((signal & 3) << 3));
  store<f64>(lane, load<f64>(lane, LOST_SUMS) + value, LOST_SUMS);
  store<f64>(lane, load<f64>(lane, LOST_SQUARES) + value * value, LOST_SQUARES);
  store<i32>(lane, load<i32>(lane, LOST_ROWS) + <i32>!F64.isNaN(load<f64>(raw + (signal << 3))), LOST_ROWS);
}

/** Records what one gap takes from each partner of its signal. `raw` is the address of its row. */
function noteGap(signal: i32, raw: i32, row: i32): void {
  let loss = losses;
  for (let a = 0; a < min(leads, signal); a++) {
    const partner = signal - firstPartner(a);
    if (partner >= 0) inline.always(addLoss(loss + partner * LOSS_BYTES, a, raw, row));
    loss += (signals - firstPartner(a)) * LOSS_BYTES;
  }
  if (signal >= leads) return;
  for (let b = firstPartner(signal); b < signals; b++, loss += LOSS_BYTES)
    inline.always(addLoss(loss + 8, b, raw, row));
}

function lanesWhereEqual(at: i32, low: v128, high: v128): i32 {
  const equalLow = f64x2.eq(v128.load(at), low);
  return i32x4.bitmask(i16x8.narrow_i32x4_s(equalLow, f64x2.eq(v128.load(at, 16), high)));
}

/** Says whether the block has gaps. A signal that is absent throughout has no pairs to take anything from. */
function noteGaps(rows: i32, count: i32): bool {
  const all = f64x2.splat(count);
  const none = f64x2.splat(0);
  let hasGaps = false;
  for (let lanes = 0; lanes < panels * 32; lanes += 32) {
    const settled = lanesWhereEqual(counts + lanes, all, all) | lanesWhereEqual(counts + lanes, none, none);
    if (settled == 15) continue;
    hasGaps = true;
    for (let row = 0, raw = rows; row < count; row++, raw += rowBytes) {
      const present = inline.always(lanesWhereEqual(raw + lanes, v128.load(raw + lanes), v128.load(raw + lanes, 16)));
      for (let gaps = 15 & ~(present | settled); gaps; gaps &= gaps - 1) noteGap((lanes >> 3) + ctz(gaps), raw, row);
    }
  }
  return hasGaps;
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

function storePanel(at: i32, low: v128, high: v128): void {
  v128.store(at, low);
  v128.store(at, high, 16);
}

function ofBoth(totals: i32, a: i32, b: i32): v128 {
  return v128.load64_lane(totals + (b << 3), v128.load64_zero(totals + (a << 3)), 1);
}

/** `loss` is 0 when the block has no gaps. */
function addPair(record: i32, a: i32, b: i32, product: f64, loss: i32, rows: i32, count: i32): void {
  let n = load<f64>(counts + (a << 3));
  let pairSums = inline.always(ofBoth(sums, a, b));
  const allSquares = inline.always(ofBoth(squares, a, b));
  let pairSquares = allSquares;
  if (loss) {
    n -= load<i32>(loss, LOST_ROWS);
    pairSums = f64x2.sub(pairSums, v128.load(loss, LOST_SUMS));
    pairSquares = f64x2.sub(pairSquares, v128.load(loss, LOST_SQUARES));
    v128.store(loss, f64x2.splat(0), LOST_SUMS);
    v128.store(loss, f64x2.splat(0), LOST_SQUARES);
    v128.store(loss, f64x2.splat(0), LOST_ROWS);
  }
  if (n == 0 || load<f64>(counts + (b << 3)) == 0) return;
  const offsets = f64x2.div(pairSums, f64x2.splat(n));
  pairSquares = f64x2.sub(pairSquares, f64x2.mul(pairSums, offsets));
  if (i64x2.bitmask(f64x2.ge(pairSquares, f64x2.mul(allSquares, f64x2.splat(LEAST_LEFT)))) == 3) {
    const corrected = product - f64x2.extract_lane(pairSums, 0) * f64x2.extract_lane(offsets, 1);
    inline.always(addMoments(record, n, inline.always(ofBoth(centres, a, b)), offsets, pairSquares, corrected));
  } else {
    addColumns(record, rows + (a << 3), rows + (b << 3), count);
  }
}

/** Adds a block that has been centred to the records of a group. */
export function addPairs(group: i32, rows: i32, count: i32): void {
  let record = group + HEADER_BYTES;
  for (let signal = 0; signal < signals; signal++, record += RECORD_BYTES) {
    inline.always(addPair(record, signal, signal, load<f64>(squares + (signal << 3)), 0, rows, count));
  }
  let loss = pairs > 0 && noteGaps(rows, count) ? losses : 0;
  for (let a = 0; a < leads; a++) {
    if ((a & 3) == 0)
      for (let other = firstPartner(a) >> 2; other < panels; other++) multiplyPanels(a >> 2, other, count);
    const ownProducts = products + (a & 3) * panels * 32;
    for (let b = firstPartner(a); b < signals; b++, record += RECORD_BYTES) {
      inline.always(addPair(record, a, b, load<f64>(ownProducts + (b << 3)), loss, rows, count));
      if (loss) loss += LOSS_BYTES;
    }
  }
}
