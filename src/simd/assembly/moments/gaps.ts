import { centred, counts, panelBytes } from './centre';
import { allocate, blockRows, leads, panels, partnersFrom, rowBytes, signals } from './layout';

// What the other signals of a block have in the gaps of each signal. A pair takes that back from its totals.
// A signal has an entry for each panel that holds partners of its: four sums, four sums of squares and four counts.

export const LOST_SUMS: i32 = 0;
export const LOST_SQUARES: i32 = 32;
export const LOST_ROWS: i32 = 64;
const ENTRY_BYTES: i32 = 96;
const INFINITY_BITS: u64 = 0x7ff0000000000000;

let entries: i32 = 0;
let gapRows: i32 = 0;

/** Only leads are paired with signals that are none. */
function partnerPanels(signal: i32): i32 {
  return signal < leads ? panels : (leads + 3) >> 2;
}

function entriesBefore(signal: i32): i32 {
  return min(signal, leads) * panels + max(0, signal - leads) * partnerPanels(leads);
}

export function allocateGaps(): void {
  entries = allocate(entriesBefore(signals) * ENTRY_BYTES);
  gapRows = allocate(4 * blockRows);
}

/** The address of what `partner` has in the gaps of `signal`, to which the offsets above are added. */
export function lossOf(partner: i32, signal: i32): i32 {
  return entries + (entriesBefore(signal) + (partner >> 2)) * ENTRY_BYTES + ((partner & 3) << 3);
}

function sumPanel(panel: i32, rows: i32, gaps: i32, to: i32): void {
  const cells = centred + panel * panelBytes;
  const raw = rows + (panel << 5);
  const step = rowBytes;
  const zero = f64x2.splat(0);
  // biome-ignore format: the low and the high lanes of each total
  let sumLow = zero, sumHigh = zero, squaresLow = zero, squaresHigh = zero, countLow = zero, countHigh = zero;
  for (let at = gapRows, end = at + 4 * gaps; at < end; at += 4) {
    const row = load<i32>(at);
    const low = v128.load(cells + (row << 5));
    const high = v128.load(cells + (row << 5), 16);
    const rawLow = v128.load(raw + row * step);
    const rawHigh = v128.load(raw + row * step, 16);
    sumLow = f64x2.add(sumLow, low);
    sumHigh = f64x2.add(sumHigh, high);
    squaresLow = f64x2.add(squaresLow, f64x2.mul(low, low));
    squaresHigh = f64x2.add(squaresHigh, f64x2.mul(high, high));
    countLow = i64x2.sub(countLow, f64x2.eq(rawLow, rawLow));
    countHigh = i64x2.sub(countHigh, f64x2.eq(rawHigh, rawHigh));
  }
  v128.store(to, sumLow, LOST_SUMS);
  v128.store(to + 16, sumHigh, LOST_SUMS);
  v128.store(to, squaresLow, LOST_SQUARES);
  v128.store(to + 16, squaresHigh, LOST_SQUARES);
  v128.store(to, countLow, LOST_ROWS);
  v128.store(to + 16, countHigh, LOST_ROWS);
}

/** Fills in the entries of each signal that has both gaps and readings in a block that has been centred. */
export function sumGaps(rows: i32, count: i32): void {
  const step = rowBytes;
  const list = gapRows;
  for (let signal = 0; signal < signals; signal++) {
    const readings = load<f64>(counts + (signal << 3));
    if (readings == 0 || readings == count) continue;
    let gaps = 0;
    for (let row = 0, at = rows + (signal << 3); row < count; row++, at += step) {
      // By its bits, since comparing doubles takes a branch, which gaps at random would mispredict.
      store<i32>(list + (gaps << 2), row);
      gaps += <i32>(load<u64>(at) << 1 > INFINITY_BITS << 1);
    }
    for (let panel = signal < partnersFrom ? partnersFrom >> 2 : 0; panel < partnerPanels(signal); panel++)
      sumPanel(panel, rows, gaps, lossOf(panel << 2, signal));
  }
}
