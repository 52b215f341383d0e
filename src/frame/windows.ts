/** Window `i` is the rows from `starts[i]` up to `ends[i]`. Neither list ever falls. */
export interface Windows {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** Centred moments of the complete pairs in some rows. */
export class Summary {
  count = 0;
  meanX = 0;
  meanY = 0;
  xx = 0;
  yy = 0;
  xy = 0;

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
    return this;
  }
}

const NOTHING = new Summary();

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

/**
 * For each row, the last `size` rows. Until there are that many, the window is empty. No window reaches across one of
 * the `offsets`, at which devices start.
 */
export function lastRows(length: number, size: number, offsets: Int32Array = Int32Array.of(0, length)): Windows {
  const [starts, ends] = [new Int32Array(length), new Int32Array(length)];
  for (let device = 1; device < offsets.length; device++) {
    for (let first = offsets[device - 1], row = first; row < offsets[device]; row++) {
      starts[row] = Math.max(first, row + 1 - size);
      ends[row] = row + 1 - size < first ? first : row + 1;
    }
  }
  return { starts, ends };
}

/** Like `lastRows`, for rising times and the `span` that ends at each: later than `time - span`, up to `time`. */
export function lastSpan(
  time: Float64Array,
  span: number,
  offsets: Int32Array = Int32Array.of(0, time.length),
): Windows {
  const [starts, ends] = [new Int32Array(time.length), new Int32Array(time.length)];
  for (let device = 1; device < offsets.length; device++) {
    const last = offsets[device];
    for (let row = offsets[device - 1], start = row, end = row; row < last; row++) {
      while (end < last && time[end] <= time[row]) end++;
      while (time[row] - time[start] >= span) start++;
      starts[row] = start;
      ends[row] = end;
    }
  }
  return { starts, ends };
}
