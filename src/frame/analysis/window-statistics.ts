import { eachWindow, type Windows } from '../windows';

/** What `resample` and `rolling` make of the readings in a window. `'sd'` is the sample standard deviation. */
export type WindowStatistic = 'mean' | 'sum' | 'min' | 'max' | 'sd' | 'count';

function windowCounts(x: Float64Array, { starts, ends }: Windows): Float64Array {
  const before = new Int32Array(x.length + 1);
  for (let row = 0; row < x.length; row++) before[row + 1] = before[row] + Number(!Number.isNaN(x[row]));
  const counts = new Float64Array(starts.length);
  for (let window = 0; window < counts.length; window++) counts[window] = before[ends[window]] - before[starts[window]];
  return counts;
}

const SUM = 0;
const LEAST = -1;
const GREATEST = 1;
type Fold = typeof SUM | typeof LEAST | typeof GREATEST;

/** `b` is a reading, or NaN for a gap. */
function fold(kind: Fold, a: number, b: number): number {
  if (kind === SUM) return Number.isNaN(b) ? a : a + b;
  return Number.isNaN(a) || kind * b > kind * a ? b : a;
}

/** As `eachWindow` does it, with one number in place of a summary, which is several times as fast. */
function foldWindows(x: Float64Array, { starts, ends }: Windows, kind: Fold): Float64Array {
  const nothing = kind === SUM ? 0 : Number.NaN;
  const results = new Float64Array(starts.length);
  const suffixes = new Float64Array(x.length + 1);
  suffixes[0] = nothing;
  let newer = nothing;
  let pivot = 0;
  let reached = 0;
  for (let window = 0; window < starts.length; window++) {
    const start = starts[window];
    if (start > pivot) {
      pivot = reached = Math.max(start, reached);
      newer = nothing;
      for (let size = 1; size <= pivot - start; size++)
        suffixes[size] = fold(kind, suffixes[size - 1], x[pivot - size]);
    }
    for (; reached < ends[window]; reached++) newer = fold(kind, newer, x[reached]);
    const older = suffixes[pivot - start];
    results[window] = kind === SUM ? older + newer : fold(kind, older, newer);
  }
  return results;
}

function windowSums(x: Float64Array, windows: Windows): Float64Array {
  const [sums, counts] = [foldWindows(x, windows, SUM), windowCounts(x, windows)];
  for (let window = 0; window < sums.length; window++) if (counts[window] === 0) sums[window] = Number.NaN;
  return sums;
}

/** The mean of equal readings is that reading, where dividing their sum would make a flat signal vary. */
function windowMeans(x: Float64Array, windows: Windows): Float64Array {
  const { starts, ends } = windows;
  const means = foldWindows(x, windows, SUM);
  let count = 0;
  let latest = -1;
  let latestOther = -1;
  for (let window = 0, entered = 0, left = 0; window < means.length; window++) {
    for (const end = ends[window]; entered < end; entered++) {
      if (Number.isNaN(x[entered])) continue;
      if (latest >= 0 && x[entered] !== x[latest]) latestOther = latest;
      latest = entered;
      count++;
    }
    for (const start = starts[window]; left < start; left++) if (!Number.isNaN(x[left])) count--;
    if (latestOther < left && count > 0) means[window] = x[latest];
    else means[window] /= count;
  }
  return means;
}

function windowDeviations(x: Float64Array, windows: Windows): Float64Array {
  const deviations = new Float64Array(windows.starts.length);
  eachWindow(x, x, windows, ({ count, xx }, window) => {
    deviations[window] = count > 1 ? Math.sqrt(xx / (count - 1)) : Number.NaN;
  });
  return deviations;
}

/** @internal Each gives a value for each window. */
export const WINDOW_STATISTICS: Record<WindowStatistic, (x: Float64Array, windows: Windows) => Float64Array> = {
  mean: windowMeans,
  sum: windowSums,
  min: (x, windows) => foldWindows(x, windows, LEAST),
  max: (x, windows) => foldWindows(x, windows, GREATEST),
  sd: windowDeviations,
  count: windowCounts,
};
