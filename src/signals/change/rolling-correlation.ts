import { TsmrError } from '../../common/errors';
import { badOption, checkInteger } from '../../common/options';
import { formatCount } from '../../common/units';
import { type Cell, Column } from '../../frame/column';
import { concatFrames } from '../../frame/concat';
import { Frame } from '../../frame/frame';
import { checkDuration, type Duration, spanOf, timeColumn, timeScale } from '../../frame/time-scale';
import { eachWindow, lastRows, lastSpan } from '../../frame/windows';
import type { Input } from '../../mapreduce/input';
import { MIN_PAIRS } from '../pearson';
import type { Roles } from '../roles/roles';
import { analyseSeries, type SeriesOptions, tableOf } from '../series/analyse';
import type { Series } from '../series/series';

export interface RollingOptions extends SeriesOptions {
  /** A number of samples, or a span such as `'6h'`. */
  readonly window: Duration;
}

interface DeviceRolling {
  readonly group: Cell;
  readonly time: Float64Array;
  readonly pairs: readonly { a: string; b: string; r: Float64Array; n: Float64Array }[];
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

/** @internal Runs in the reduce. */
export function rollingOfDevice(window: Duration): (series: Series) => DeviceRolling {
  let rows = 0;
  return (series) => {
    const { group, names, time, values } = series;
    rows += (time.length * names.length * (names.length - 1)) / 2;
    checkRowCount(rows);
    const windows =
      typeof window === 'number' ? lastRows(time.length, window) : lastSpan(time, spanOf('window', window, series));
    const pairs = names.flatMap((a, i) =>
      names.slice(i + 1).map((b, after) => {
        const r = new Float64Array(time.length);
        const n = new Float64Array(time.length);
        eachWindow(values[i], values[i + 1 + after], windows, ({ count, xx, yy, xy }, row) => {
          n[row] = count;
          r[row] = xx > 0 && yy > 0 ? Math.max(-1, Math.min(1, xy / (Math.sqrt(xx) * Math.sqrt(yy)))) : NaN;
        });
        // The few readings at the start, or beside a gap, would give wild values that look like events.
        const fewest = Math.max(MIN_PAIRS, n.toSorted()[n.length >> 1] / 2);
        return { a, b, r: r.map((value, row) => (n[row] < fewest ? NaN : value)), n };
      }),
    );
    return { group, time, pairs };
  };
}

function report(results: readonly DeviceRolling[], { clock }: Roles): Frame {
  checkRowCount(results.reduce((rows, { time, pairs }) => rows + time.length * pairs.length, 0));
  const empty = tableOf([], {
    group: 'any',
    a: 'text',
    b: 'text',
    time: clock ? 'time' : 'number',
    r: 'number',
    n: 'number',
  });
  const parts = results.flatMap(({ group, time, pairs }) =>
    pairs.map(({ a, b, r, n }) => {
      const labels = [group, a, b].map((label) => Column.from([label]).repeat(time.length));
      return new Frame(empty.columns, [
        ...labels,
        timeColumn(time, timeScale(clock, 0)),
        ...[r, n].map(Column.ofNumbers),
      ]);
    }),
  );
  return concatFrames(parts.length > 0 ? parts : [empty]).withNotes([
    'A rolling r wanders by chance, and widely for drifting signals. findChanges tests whether it really changed.',
  ]);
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
