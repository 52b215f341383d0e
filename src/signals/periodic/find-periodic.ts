import { badOption } from '../../common/options';
import { formatCount } from '../../common/units';
import type { Cell } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { reportedSpan } from '../../frame/time-scale';
import type { Input } from '../../mapreduce/input';
import type { Roles } from '../roles/roles';
import { analyseSeries, type SeriesOptions, type Tested, tableOf, withQ } from '../series/analyse';
import type { Series } from '../series/series';
import { type Cycle, FEWEST_READINGS, findCycles } from './cycles';

export interface PeriodicOptions extends SeriesOptions {
  /** The largest `q` that is listed, which is the share of the findings that may be chance. 0.01 by default. */
  readonly maxQ?: number;
}

type Finding = Cycle & { readonly group: Cell; readonly signal: string; readonly start: number };
type DeviceCycles = Tested<Finding> & { readonly searched: number; readonly skipped: number };

/** @internal Runs in the reduce. */
export function cyclesOfDevice(maxQ: number): (series: Series) => DeviceCycles {
  return (series) => {
    const { group, names, time, values } = series;
    const found = values.map((x) => findCycles(time, x, series, maxQ));
    const findings = found.flatMap((cycles, index) =>
      (cycles ?? []).map((cycle) => {
        const [period, harmonicOf] = [cycle.period, cycle.harmonicOf].map((span) => reportedSpan(span, series));
        return { ...cycle, group, signal: names[index], start: time[0], period, harmonicOf };
      }),
    );
    const searched = found.filter((cycles) => cycles !== null);
    // A signal is searched again after each cycle that is found in it.
    const tests = searched.reduce((total, cycles) => total + Math.max(1, cycles.length), 0);
    return { findings, tests, searched: searched.length, skipped: found.length - searched.length };
  };
}

function report(results: readonly DeviceCycles[], { clock }: Roles, maxQ: number): Frame {
  const { findings } = withQ(results, ({ falseAlarm }) => falseAlarm);
  const rows = findings.filter(({ q }) => q <= maxQ).sort((a, b) => (Math.abs(a.r - b.r) < 1e-9 ? 0 : b.r - a.r));
  const total = (field: 'searched' | 'skipped'): number => results.reduce((sum, result) => sum + result[field], 0);
  const notes = [];
  if (rows.length === 0)
    notes.push(`No cycle stands out from chance. Signals searched: ${formatCount(total('searched'))}.`);
  else if (clock) notes.push('`period` is in seconds.');
  if (total('skipped') > 0) {
    notes.push(
      `Signals that are flat or a straight line, or have fewer than ${FEWEST_READINGS} readings, were not searched: ` +
        `${formatCount(total('skipped'))}.`,
    );
  }
  return tableOf(rows, {
    ...{ group: 'any', signal: 'text', period: 'number', r: 'number', amplitude: 'number', phase: 'number' },
    ...{ start: clock ? 'time' : 'number', n: 'number', falseAlarm: 'number', q: 'number' },
    ...{ kind: 'text', harmonicOf: 'number' },
  }).withNotes(notes);
}

export function runPeriodic(input: Input, options: PeriodicOptions): Promise<Frame> {
  const maxQ = options?.maxQ ?? 0.01;
  if (!(typeof maxQ === 'number' && maxQ > 0 && maxQ <= 1)) throw badOption('maxQ', maxQ, 'above 0 and at most 1');
  return analyseSeries<DeviceCycles>(input, options, {
    name: 'findPeriodic',
    optionNames: ['maxQ'],
    fewestSignals: 1,
    align: { timed: true },
    origin: () => ({ analysis: 'periodic' }),
    program: () => ({ module: __filename, name: 'cyclesOfDevice', args: maxQ }),
    report: (results, roles) => report(results, roles, maxQ),
    findingColumns: ['group', 'signal'],
  });
}
