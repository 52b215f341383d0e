/** Window `i` is the rows from `starts[i]` up to `ends[i]`. Neither list ever falls. */
export interface Windows {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** What `resample` and `rolling` make of the readings in a window. `'sd'` is the sample standard deviation. */
export type WindowStatistic = 'mean' | 'sum' | 'min' | 'max' | 'sd' | 'count';

/** Centred moments of the complete pairs in some rows. */
export class Summary {
  count = 0;
  meanX = 0;
  meanY = 0;
  xx = 0;
  yy = 0;
  xy = 0;
  sum = 0;
  min = Infinity;
  max = -Infinity;

  add(x: number, y: number): void {
    if (Number.isNaN(x) || Number.isNaN(y)) return;
    const dx = x - this.meanX;
    const dy = y - this.meanY;
    this.count++;
    this.meanX += dx / this.count;
    this.meanY += dy / this.count;
    this.xx += dx * (x - this.meanX);
    this.yy += dy * (y - this.meanY);
    this.xy += dx * (y - this.meanY);
    this.sum += x;
    this.min = Math.min(this.min, x);
    this.max = Math.max(this.max, x);
  }

  /** Becomes the summary of the rows of both. */
  join(a: Summary, b: Summary): this {
    const share = b.count / (a.count + b.count) || 0;
    const dx = b.meanX - a.meanX;
    const dy = b.meanY - a.meanY;
    const weight = a.count * share;
    this.count = a.count + b.count;
    this.meanX = a.meanX + dx * share;
    this.meanY = a.meanY + dy * share;
    this.xx = a.xx + b.xx + dx * dx * weight;
    this.yy = a.yy + b.yy + dy * dy * weight;
    this.xy = a.xy + b.xy + dx * dy * weight;
    this.sum = a.sum + b.sum;
    this.min = Math.min(a.min, b.min);
    this.max = Math.max(a.max, b.max);
    return this;
  }
}

const NOTHING = new Summary();

export const STATISTICS: Record<WindowStatistic, (summary: Summary) => number> = {
  mean: ({ count, sum, min, max }) => (min === max ? min : sum / count),
  sum: ({ count, sum }) => (count > 0 ? sum : NaN),
  min: ({ count, min }) => (count > 0 ? min : NaN),
  max: ({ count, max }) => (count > 0 ? max : NaN),
  sd: ({ count, xx }) => (count > 1 ? Math.sqrt(xx / (count - 1)) : NaN),
  count: ({ count }) => count,
};

/**
 * Visits each window's summary in linear time overall. Nothing is ever subtracted, so a flat window has no variance
 * at all and a spike leaves no trace once it has passed: a window is a stored suffix of older rows plus the newer ones.
 */
export function eachWindow(
  x: Float64Array,
  y: Float64Array,
  { starts, ends }: Windows,
  visit: (summary: Summary, window: number) => void,
): void {
  const suffixes = [NOTHING];
  const newer = new Summary();
  const whole = new Summary();
  let pivot = 0;
  let reached = 0;
  for (let window = 0; window < starts.length; window++) {
    const start = starts[window];
    if (start > pivot) {
      pivot = reached = Math.max(start, reached);
      newer.join(NOTHING, NOTHING);
      for (let size = 1; size <= pivot - start; size++) {
        suffixes[size] ??= new Summary();
        suffixes[size].join(suffixes[size - 1], NOTHING).add(x[pivot - size], y[pivot - size]);
      }
    }
    for (; reached < ends[window]; reached++) newer.add(x[reached], y[reached]);
    visit(whole.join(suffixes[pivot - start], newer), window);
  }
}

export function windowStatistic(x: Float64Array, windows: Windows, statistic: WindowStatistic): Float64Array {
  const result = new Float64Array(windows.starts.length);
  const measure = STATISTICS[statistic];
  eachWindow(x, x, windows, (summary, window) => {
    result[window] = measure(summary);
  });
  return result;
}

/** For each row, the last `size` rows. Until there are that many, the window is empty. */
export function lastRows(length: number, size: number): Windows {
  const rows = new Int32Array(length);
  return {
    starts: rows.map((_, row) => Math.max(0, row + 1 - size)),
    ends: rows.map((_, row) => (row + 1 < size ? 0 : row + 1)),
  };
}

/** For each of the rising times, the rows of the `span` that ends there: later than `time - span`, up to `time`. */
export function lastSpan(time: Float64Array, span: number): Windows {
  const starts = new Int32Array(time.length);
  const ends = new Int32Array(time.length);
  for (let row = 0, start = 0, end = 0; row < time.length; row++) {
    while (end < time.length && time[end] <= time[row]) end++;
    while (time[row] - time[start] >= span) start++;
    starts[row] = start;
    ends[row] = end;
  }
  return { starts, ends };
}
