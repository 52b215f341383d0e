import { TsmrError } from '../../common/errors';
import { badOption, checkInteger } from '../../common/options';
import { formatCount } from '../../common/units';
import { type Cell, Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { sortInPassing } from '../../frame/sort-numbers';
import { checkDuration, type Duration, spanOf, timeColumn, timeScale } from '../../frame/time-scale';
import { eachWindow, lastRows, lastSpan, type Windows } from '../../frame/windows';
import type { Input } from '../../mapreduce/input';
import { coefficient, MIN_PAIRS } from '../pearson';
import type { Roles } from '../roles/roles';
import { analyseSeries, type SeriesOptions } from '../series/analyse';
import type { Series } from '../series/series';

export interface RollingOptions extends SeriesOptions {
  /** A number of samples, or a span such as `'6h'`. */
  readonly window: Duration;
}

interface DeviceRolling {
  readonly group: Cell;
  readonly time: Float64Array;
  readonly names: readonly string[];
  /** A number for each time, pair after pair. */
  readonly r: Float64Array;
  readonly n: Float64Array;
}

const MOST_ROWS = 50_000_000;

function checkRowCount(rows: number): void {
  if (rows <= MOST_ROWS) return;
  throw new TsmrError(
    'LIMIT',
    `A row for each sample of each pair makes more than ${formatCount(MOST_ROWS)}. Choose fewer with \`columns\`, ` +
      '`devices` or `every`, or let findChanges find the pairs whose correlation changes.',
  );
}

function roll(x: Float64Array, y: Float64Array, windows: Windows, r: Float64Array, n: Float64Array): void {
  eachWindow(x, y, windows, ({ count, xx, yy, xy }, row) => {
    n[row] = count;
    r[row] = coefficient(xy, xx, yy);
  });
  // The few readings at the start, or beside a gap, would give wild values that look like events.
  const fewest = Math.max(MIN_PAIRS, sortInPassing(n).values[n.length >> 1] / 2);
  for (let row = 0; row < n.length; row++) if (n[row] < fewest) r[row] = NaN;
}

/** Gives each pair the next `length` rows, from `start` on. */
function eachPair(
  signals: number,
  length: number,
  start: number,
  visit: (a: number, b: number, from: number, to: number) => void,
): void {
  for (let a = 0; a < signals; a++)
    for (let b = a + 1; b < signals; b++, start += length) visit(a, b, start, start + length);
}

/** @internal Runs in the reduce. */
export function rollingOfDevice(window: Duration): (series: Series) => DeviceRolling {
  let rows = 0;
  return (series) => {
    const { group, names, time, values } = series;
    const own = (time.length * names.length * (names.length - 1)) / 2;
    rows += own;
    checkRowCount(rows);
    const windows =
      typeof window === 'number' ? lastRows(time.length, window) : lastSpan(time, spanOf('window', window, series));
    const [r, n] = [new Float64Array(own), new Float64Array(own)];
    eachPair(names.length, time.length, 0, (a, b, from, to) =>
      roll(values[a], values[b], windows, r.subarray(from, to), n.subarray(from, to)),
    );
    return { group, time, names, r, n };
  };
}

function report(results: readonly DeviceRolling[], { clock }: Roles): Frame {
  const rows = results.reduce((total, { r }) => total + r.length, 0);
  checkRowCount(rows);
  const [time, r, n] = [0, 1, 2].map(() => new Float64Array(rows));
  const [owners, first, second] = [0, 1, 2].map(() => new Int32Array(rows));
  const names: string[] = [];
  let start = 0;
  for (const [owner, device] of results.entries()) {
    eachPair(device.names.length, device.time.length, start, (a, b, from, to) => {
      time.set(device.time, from);
      first.fill(names.length + a, from, to);
      second.fill(names.length + b, from, to);
    });
    names.push(...device.names);
    owners.fill(owner, start, start + device.r.length);
    r.set(device.r, start);
    n.set(device.n, start);
    start += device.r.length;
  }
  const labels = Column.from(names);
  const columns = [
    Column.from(results.map(({ group }) => group)).take(owners),
    labels.take(first),
    labels.take(second),
    timeColumn(time, timeScale(clock, 0)),
    ...[r, n].map(Column.ofNumbers),
  ];
  return new Frame(['group', 'a', 'b', 'time', 'r', 'n'], columns, rows, [
    'A rolling r wanders by chance, and widely for drifting signals. findChanges tests whether it really changed.',
  ]).materialize();
}

export function runRolling(input: Input, options: RollingOptions): Promise<Frame> {
  const window = options?.window;
  if (typeof window === 'number') checkInteger('window', window, MIN_PAIRS);
  else if (window === undefined) throw badOption('window', window, "a number of samples, or a span such as '6h'");
  else checkDuration('window', window);
  return analyseSeries<DeviceRolling>(input, options, {
    name: 'rollingCorrelation',
    optionNames: ['window'],
    fewestSignals: 2,
    align: { timed: true },
    origin: () => ({ analysis: 'rolling' }),
    program: () => ({ module: __filename, name: 'rollingOfDevice', args: window }),
    report,
  });
}
