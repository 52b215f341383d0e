export function countPresent(x: Float64Array): number {
  let count = 0;
  for (let i = 0; i < x.length; i++) count += Number.isNaN(x[i]) ? 0 : 1;
  return count;
}

/** The positions at which both have a value. Arrays without gaps are returned as they are. */
export function completePairs(x: Float64Array, y: Float64Array): [Float64Array, Float64Array] {
  let n = 0;
  while (n < x.length && !Number.isNaN(x[n]) && !Number.isNaN(y[n])) n++;
  if (n === x.length) return [x, y];
  const keptX = x.slice();
  const keptY = y.slice();
  for (let i = n + 1; i < x.length; i++) {
    if (Number.isNaN(x[i]) || Number.isNaN(y[i])) continue;
    keptX[n] = x[i];
    keptY[n++] = y[i];
  }
  return [keptX.subarray(0, n), keptY.subarray(0, n)];
}
