/** Views that pair `x[t]` with `y[t + lag]`, so that a positive lag means that x leads. */
export function overlap(x: Float64Array, y: Float64Array, lag: number): [Float64Array, Float64Array] {
  const length = Math.max(0, x.length - Math.abs(lag));
  return lag >= 0 ? [x.subarray(0, length), y.subarray(lag)] : [x.subarray(-lag), y.subarray(0, length)];
}
