import { badOption } from '../../common/options';
import { formatCount } from '../../common/units';
import type { Cell } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { reportedSpan } from '../../frame/time-scale';
import type { Input } from '../../mapreduce/input';
import type { Roles } from '../roles/roles';
import { analyseSeries, type SeriesOptions, tableOf } from '../series/analyse';
import type { Series } from '../series/series';
import { type Cycle, FEWEST_READINGS, findCycles } from './cycles';

export interface PeriodicOptions extends SeriesOptions {
  /** The largest false-alarm probability that is listed. 0.05 by default. */
  readonly falseAlarm?: number;
}

type Finding = Cycle & { readonly group: Cell; readonly signal: string; readonly start: number };

interface DeviceCycles {
  readonly findings: readonly Finding[];
  readonly searched: number;
  readonly skipped: number;
}

/** @internal Runs in the reduce. */
export function cyclesOfDevice(limit: number): (series: Series) => DeviceCycles {
  return (series) => {
    const { group, names, time, values } = series;
    const found = values.map((x) => findCycles(time, x, series, limit));
    const findings = found.flatMap((cycles, index) =>
      (cycles ?? []).map((cycle) => {
        const [period, harmonicOf] = [cycle.period, cycle.harmonicOf].map((span) => reportedSpan(span, series));
        return { ...cycle, group, signal: names[index], start: time[0], period, harmonicOf };
      }),
    );
    const searched = found.filter((cycles) => cycles !== null).length;
    return { findings, searched, skipped: found.length - searched };
  };
}

function report(results: readonly DeviceCycles[], { clock }: Roles, limit: number): Frame {
  const total = (field: 'searched' | 'skipped'): number => results.reduce((sum, result) => sum + result[field], 0);
  const searched = total('searched');
  const rows = results
    .flatMap(({ findings }) => findings)
    .map((finding) => ({ ...finding, p: finding.falseAlarm, falseAlarm: Math.min(1, finding.falseAlarm * searched) }))
    .filter(({ falseAlarm }) => falseAlarm <= limit)
    .sort((a, b) => b.r - a.r);
  const notes = [];
  if (rows.length === 0) notes.push(`No cycle stands out from chance. Signals searched: ${formatCount(searched)}.`);
  else if (clock) notes.push('`period` is in seconds.');
  if (total('skipped') > 0) {
    notes.push(
      `Signals that are flat or a straight line, or have fewer than ${FEWEST_READINGS} readings, were not searched: ` +
        `${formatCount(total('skipped'))}.`,
    );
  }
  return tableOf(rows, {
    ...{ group: 'any', signal: 'text', period: 'number', r: 'number', amplitude: 'number', phase: 'number' },
    ...{ start: clock ? 'time' : 'number', n: 'number', p: 'number', falseAlarm: 'number' },
    ...{ kind: 'text', harmonicOf: 'number' },
  }).withNotes(notes);
}

export function runPeriodic(input: Input, options: PeriodicOptions): Promise<Frame> {
  const limit = options?.falseAlarm ?? 0.05;
  if (!(typeof limit === 'number' && limit > 0 && limit <= 1))
    throw badOption('falseAlarm', limit, 'above 0 and at most 1');
  return analyseSeries<DeviceCycles>(input, options, {
    name: 'findPeriodic',
    optionNames: ['falseAlarm'],
    fewestSignals: 1,
    align: { timed: true },
    origin: () => ({ analysis: 'periodic' }),
    program: () => ({ module: __filename, name: 'cyclesOfDevice', args: limit }),
    report: (results, roles) => report(results, roles, limit),
    findingColumns: ['group', 'signal'],
  });
}
