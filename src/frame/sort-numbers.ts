const INSERTION_LIMIT = 48;

function insertionSort(keys: Float64Array, rows: Int32Array): void {
  for (let next = 1; next < rows.length; next++) {
    const key = keys[next];
    const row = rows[next];
    let at = next;
    for (; at > 0 && (keys[at - 1] > key || (Number.isNaN(keys[at - 1]) && !Number.isNaN(key))); at--) {
      keys[at] = keys[at - 1];
      rows[at] = rows[at - 1];
    }
    keys[at] = key;
    rows[at] = row;
  }
}

/** The low and high halves of unsigned integers that sort as the doubles do, NaN last. */
function sortableWords(keys: Float64Array): [Int32Array, Int32Array] {
  const words = new Int32Array(keys.buffer, keys.byteOffset, 2 * keys.length);
  const low = new Int32Array(keys.length);
  const high = new Int32Array(keys.length);
  for (let at = 0; at < keys.length; at++) {
    if (Number.isNaN(keys[at])) high[at] = -1;
    else if (keys[at] >= 0) {
      low[at] = words[2 * at];
      high[at] = words[2 * at + 1] | 0x80000000;
    } else {
      low[at] = ~words[2 * at];
      high[at] = ~words[2 * at + 1];
    }
  }
  return [low, high];
}

/** Least-significant-digit radix sort of `order` by `words[order[i]]`, over the bits that vary. */
function sortByWord(words: Int32Array, initial: Int32Array): Int32Array {
  let varying = 0;
  for (let at = 0; at < words.length; at++) varying |= words[at] ^ words[0];
  if (varying === 0) return initial;
  const digitBits = words.length < 2048 ? 8 : 11;
  const mask = (1 << digitBits) - 1;
  const next = new Int32Array(mask + 2);
  let order = initial;
  let digits = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) digits[at] = words[order[at]];
  let spareOrder: Int32Array = new Int32Array(order.length);
  let spareDigits = new Int32Array(order.length);
  for (let shift = 31 - Math.clz32(varying & -varying); shift < 32; shift += digitBits) {
    if (((varying >>> shift) & mask) === 0) continue;
    next.fill(0);
    for (let at = 0; at < digits.length; at++) next[((digits[at] >>> shift) & mask) + 1]++;
    for (let digit = 0; digit < mask; digit++) next[digit + 1] += next[digit];
    for (let at = 0; at < digits.length; at++) {
      const to = next[(digits[at] >>> shift) & mask]++;
      spareDigits[to] = digits[at];
      spareOrder[to] = order[at];
    }
    [order, spareOrder, digits, spareDigits] = [spareOrder, order, spareDigits, digits];
  }
  return order;
}

export function rowNumbers(length: number): Int32Array {
  const rows = new Int32Array(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  return rows;
}

function isAscending(keys: Float64Array): boolean {
  for (let at = 1; at < keys.length; at++) if (!(keys[at - 1] <= keys[at])) return false;
  return true;
}

/** The positions of `keys` in ascending order: stable, NaN last, in linear time. */
export function orderOfNumbers(keys: Float64Array): Int32Array {
  const order = rowNumbers(keys.length);
  if (isAscending(keys)) return order;
  if (keys.length > INSERTION_LIMIT) return sortableWords(keys).reduce((rows, words) => sortByWord(words, rows), order);
  insertionSort(keys.slice(), order);
  return order;
}
