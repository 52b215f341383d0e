import { TsmrError } from '../../common/errors';
import type { Cell } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { momentText, timeScale } from '../../frame/time-scale';
import type { Input } from '../../mapreduce/input';
import { countPresent } from '../gaps';
import { listNames } from '../roles/list-names';
import type { Roles } from '../roles/roles';
import { analyseSeries, type SeriesOptions, tableOf } from '../series/analyse';
import { deviceName } from '../series/device-series';
import type { Series } from '../series/series';
import { FALSE_DISCOVERY_RATE } from '../significance/p-values';
import { type Difference, differencesBetween } from './differences';
import type { Stretch } from './moves';
import { MOST_LEADS, ranking, type Tested } from './ranking';
import { type Bounds, boundsOf, stretchOf, type TimeWindow } from './time-window';

export interface IncidentOptions extends SeriesOptions {
  /** When things went wrong: `[from, to]`, with `null` for an open end. */
  readonly incident: TimeWindow;
  /** When all was well. By default everything before the incident, or if there is nothing, everything after. */
  readonly baseline?: TimeWindow;
}

interface Windows {
  readonly incident: Bounds;
  readonly baseline?: Bounds;
}

type Finding = Omit<Difference, 'a' | 'b'> & { readonly group: Cell; readonly a: string; readonly b?: string };

interface DeviceDifferences extends Tested<Finding> {
  /** The first and the last time. */
  readonly span: Bounds;
  /** The signals that have readings in the baseline and none in the incident. */
  readonly silent: readonly string[];
}

/** @internal Runs in the reduce. */
export function differencesOfDevice(windows: Windows): (series: Series) => DeviceDifferences {
  return ({ group, names, time, values }) => {
    const incident = stretchOf(time, windows.incident);
    const rest: Stretch = incident[0] > 0 ? [0, incident[0]] : [incident[1], time.length];
    const baseline = windows.baseline ? stretchOf(time, windows.baseline) : rest;
    const all = differencesBetween(values, baseline, incident).sort((a, b) => a.p - b.p);
    const isSilent = (x: Float64Array): boolean =>
      countPresent(x.subarray(...incident)) === 0 && countPresent(x.subarray(...baseline)) > 0;
    const silent = names.filter((_, signal) => isSilent(values[signal]));
    const device = group === null ? [] : [deviceName(group)];
    return {
      findings: all
        .filter(({ p }, rank) => p <= FALSE_DISCOVERY_RATE || rank < MOST_LEADS)
        .map(({ kind, a, b, baseline, incident, effect, p }) => {
          return { group, kind, a: names[a], b: b === undefined ? b : names[b], baseline, incident, effect, p };
        }),
      tests: all.length,
      span: [time[0], time[time.length - 1]],
      silent: silent.length === names.length ? device : silent.map((name) => [...device, name].join(' ')),
    };
  };
}

function windowsOf(options: IncidentOptions, roles: Roles): Windows {
  const incident = boundsOf('incident', options.incident, roles, options.inputFormat);
  if (options.baseline === undefined) return { incident };
  const baseline = boundsOf('baseline', options.baseline, roles, options.inputFormat);
  if (baseline[1] <= incident[0] || baseline[0] >= incident[1]) return { incident, baseline };
  throw new TsmrError(
    'BAD_ARGUMENT',
    '`baseline` overlaps `incident`. End the one where the other starts, or earlier.',
  );
}

function nothingToCompare(results: readonly DeviceDifferences[], { clock }: Roles): TsmrError {
  const times = Float64Array.from(results.flatMap(({ span }) => span.filter(Number.isFinite))).sort();
  const [first, last] = [times[0], times[times.length - 1]].map((time) => momentText(time, timeScale(clock, time)));
  return new TsmrError(
    'BAD_DATA',
    'No signal varies, and has a reading in the incident and at least 8 in the baseline. ' +
      (times.length > 0 ? `The readings run from ${first} to ${last}.` : 'No row has a time.'),
  );
}

function report(results: readonly DeviceDifferences[], roles: Roles): Frame {
  if (results.every(({ tests }) => tests === 0)) throw nothingToCompare(results, roles);
  const { rows, notes } = ranking(results, ({ effect }) => Math.abs(effect));
  const silent = results.flatMap((result) => result.silent);
  if (silent.length > 0) notes.push(`There is no reading at all during the incident from ${listNames(silent)}.`);
  return tableOf(rows, {
    ...{ group: 'any', kind: 'text', a: 'text', b: 'text', baseline: 'number', incident: 'number', effect: 'number' },
    ...{ p: 'number', q: 'number', significant: 'boolean' },
  }).withNotes(notes);
}

export function runIncident(input: Input, options: IncidentOptions): Promise<Frame> {
  return analyseSeries<DeviceDifferences>(input, options, {
    name: 'explainIncident',
    optionNames: ['incident', 'baseline'],
    fewestSignals: 1,
    align: { grid: true },
    origin: (roles) => ({ analysis: 'incident', window: windowsOf(options, roles).incident }),
    program: (roles) => ({ module: __filename, name: 'differencesOfDevice', args: windowsOf(options, roles) }),
    report,
    findingColumns: ['group', 'kind', 'a', 'b'],
  });
}
