import { badOption } from '../../common/options';
import type { Cell } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import type { Input } from '../../mapreduce/input';
import { analyseSeries, type SeriesOptions, tableOf } from '../series/analyse';
import type { Series } from '../series/series';
import { FALSE_DISCOVERY_RATE } from '../significance/p-values';
import { breakPoint } from './break-point';
import { correlationIn } from './differences';
import { testPairs } from './pair-tests';
import { ranking, type Tested } from './ranking';

export interface ChangeOptions extends SeriesOptions {
  /** The least `change` that is listed, up or down. 0.3 by default. */
  readonly threshold?: number;
}

interface Change {
  readonly group: Cell;
  readonly a: string;
  readonly b: string;
  readonly at: number;
  readonly before: number;
  readonly after: number;
  readonly change: number;
  readonly p: number;
}

/** @internal Runs in the reduce. */
export function changesOfDevice(threshold: number): (series: Series) => Tested<Change> {
  return ({ group, names, time, values }) => {
    const tests = testPairs(values, (pair, length) => breakPoint(pair, length, threshold));
    const findings = tests
      .filter(({ p }) => p <= FALSE_DISCOVERY_RATE)
      .map(({ a, b, result: { move, change }, pace, p }) => {
        const slot = (move + 1) * pace;
        const before = correlationIn(values[a], values[b], [0, slot]);
        const after = correlationIn(values[a], values[b], [slot, time.length]);
        return { group, a: names[a], b: names[b], at: time[slot], before, after, change, p };
      });
    return { findings, tests: tests.length };
  };
}

export function runChanges(input: Input, options: ChangeOptions): Promise<Frame> {
  const threshold = options?.threshold ?? 0.3;
  if (!(typeof threshold === 'number' && threshold >= 0 && threshold <= 2))
    throw badOption('threshold', threshold, 'from 0 to 2');
  return analyseSeries<Tested<Change>>(input, options, {
    name: 'findChanges',
    optionNames: ['threshold'],
    fewestSignals: 2,
    align: { grid: true },
    origin: () => ({ analysis: 'changes' }),
    program: () => ({ module: __filename, name: 'changesOfDevice', args: threshold }),
    report(results, { clock }) {
      const { rows, notes } = ranking(results, ({ change }) => Math.abs(change));
      return tableOf(rows, {
        ...{ group: 'any', a: 'text', b: 'text', at: clock ? 'time' : 'number', before: 'number', after: 'number' },
        ...{ change: 'number', p: 'number', q: 'number', significant: 'boolean' },
      }).withNotes(notes);
    },
    findingColumns: ['group', 'a', 'b'],
  });
}
