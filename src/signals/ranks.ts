/** Values in rising order, and the position that each came from. */
export interface Sorted {
  readonly values: Float64Array;
  readonly order: Int32Array;
}

const SMALL_RUN = 24;
const DEEPEST = 4;

function insertionSort({ values, order }: Sorted, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const value = values[i];
    if (value >= values[i - 1]) continue;
    const position = order[i];
    let j = i;
    for (; j > start && values[j - 1] > value; j--) {
      values[j] = values[j - 1];
      order[j] = order[j - 1];
    }
    values[j] = value;
    order[j] = position;
  }
}

function comparisonSort(x: Float64Array, { values, order }: Sorted, start: number, end: number): void {
  order.subarray(start, end).sort((a, b) => (x[a] < x[b] ? -1 : x[a] > x[b] ? 1 : a - b));
  for (let i = start; i < end; i++) values[i] = x[order[i]];
}

/** Deals the range into as many equally wide buckets as it has values, which takes linear time for sensor readings. */
function bucketSort(x: Float64Array, sorted: Sorted, start: number, end: number, depth: number): void {
  const { values, order } = sorted;
  const n = end - start;
  let low = Infinity;
  let high = -Infinity;
  for (let i = start; i < end; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  if (!(low < high)) return;
  const scale = (n - 1) / (high - low);
  if (depth === DEEPEST || !(scale > 0 && scale < Infinity)) {
    comparisonSort(x, sorted, start, end);
    return;
  }
  const next = new Int32Array(n + 1);
  for (let i = start; i < end; i++) next[(((values[i] - low) * scale) | 0) + 1]++;
  next[0] = start;
  for (let bucket = 0; bucket < n; bucket++) next[bucket + 1] += next[bucket];
  const positions = order.slice(start, end);
  for (let i = 0; i < n; i++) {
    const value = x[positions[i]];
    const slot = next[((value - low) * scale) | 0]++;
    values[slot] = value;
    order[slot] = positions[i];
  }
  for (let bucket = 0, from = start; bucket < n; from = next[bucket++]) {
    if (next[bucket] - from > SMALL_RUN) bucketSort(x, sorted, from, next[bucket], depth + 1);
  }
  insertionSort(sorted, start, end);
}

/** A stable sort that leaves gaps out. */
export function sortReadings(x: Float64Array): Sorted {
  const values = new Float64Array(x.length);
  const order = new Int32Array(x.length);
  let n = 0;
  for (let i = 0; i < x.length; i++) {
    if (Number.isNaN(x[i])) continue;
    values[n] = x[i];
    order[n++] = i;
  }
  const sorted = { values: values.subarray(0, n), order: order.subarray(0, n) };
  bucketSort(x, sorted, 0, n, 0);
  return sorted;
}

/** Ranks from 1. Ties share the mean of their ranks, and a gap stays a gap. */
export function ranks(x: Float64Array): Float64Array {
  const { values, order } = sortReadings(x);
  const result = new Float64Array(x.length);
  if (values.length < x.length) result.fill(NaN);
  for (let start = 0, end = 1; start < values.length; start = end++) {
    while (end < values.length && values[end] === values[start]) end++;
    const rank = (start + end + 1) / 2;
    for (let i = start; i < end; i++) result[order[i]] = rank;
  }
  return result;
}
