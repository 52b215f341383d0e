import { TsmrError } from '../../common/errors';
import { checkChoice } from '../../common/options';
import type { Cell } from '../../frame/column';
import { concatItems } from '../../frame/concat';
import type { Frame } from '../../frame/frame';
import { itemsToArray } from '../../frame/items';
import { compareKeys } from '../../frame/order';
import { checkDuration } from '../../frame/time-scale';
import type { Counters } from '../../job/counters';
import type { Program } from '../../job/logic';
import type { Input } from '../../mapreduce/input';
import type { JobOptions } from '../../mapreduce/job-options';
import type { PlannedInput } from '../../mapreduce/planned-input';
import { collectJob } from '../../mapreduce/submit';
import type { Roles } from '../roles/roles';
import { type Codes, type Extremes, SentinelWatch } from '../sentinels/watch';
import { align as alignTracks } from './align';
import { DETRENDS } from './detrend';
import { deviceName, seriesOf } from './device-series';
import { GATHER_MODULE, type GatherArgs, type Gathered } from './gather-task';
import type { Alignment, Series } from './series';
import { readingsOf } from './tracks';

export interface SeriesRequest {
  /** For progress bars. */
  readonly name: string;
  readonly input: Input | PlannedInput;
  readonly roles: Roles;
  readonly align: Alignment;
  readonly codes: Codes;
  readonly options: JobOptions;
}

interface Run {
  readonly extremes: readonly Extremes[];
  readonly notes: readonly string[];
  readonly counters: Counters;
}

export function checkAlignment({ every, detrend }: Alignment): void {
  checkDuration('every', every);
  checkChoice('detrend', detrend, DETRENDS);
}

/**
 * Gathers each device's rows in a reducer, aligns them, and hands the series to `analysis` there, which names an
 * `Analysis`. Without one the series themselves come back. The results are in the order of the devices.
 */
export async function gatherSeries<Result = Series>(
  request: SeriesRequest & Pick<GatherArgs, 'analysis' | 'groups'>,
): Promise<Run & { results: Result[]; groups: Cell[] }> {
  const { name, input, roles, align, codes, analysis, groups, options } = request;
  checkAlignment(align);
  const program: Program<GatherArgs> = {
    module: GATHER_MODULE,
    name: 'gatherLogic',
    args: { roles, align, codes, analysis, groups },
    imports: analysis ? [analysis.module] : [],
  };
  const { batches, summary } = await collectJob({ name, sources: [input], program, reduces: true, options });
  const gathered: Gathered<Result>[] = batches.flatMap((batch) => itemsToArray(batch.valueItems).flat());
  const devices = gathered.filter((entry) => 'result' in entry).sort((a, b) => compareKeys(a.group, b.group));
  return {
    results: devices.map(({ result }) => result),
    groups: devices.map(({ group }) => group),
    extremes: gathered.flatMap((entry) => ('extremes' in entry ? [entry.extremes] : [])),
    notes: summary.notes,
    counters: summary.counters,
  };
}

async function gatherPooled({
  name,
  input,
  roles,
  align,
  codes,
  options,
}: SeriesRequest): Promise<Run & { series: Series }> {
  const program = { module: GATHER_MODULE, name: 'readingsLogic', args: { roles } };
  const { batches, summary } = await collectJob({ name, sources: [input], program, options });
  const notes = [...summary.notes];
  const watch = new SentinelWatch(codes);
  const parts = batches.map((batch) => batch.valueItems);
  const series = parts.some((part) => part.length > 0)
    ? seriesOf(null, concatItems(parts) as Frame, { roles, align, watch }, (text) => notes.push(text))
    : NO_SERIES;
  return { series, extremes: [watch.extremes()], notes, counters: summary.counters };
}

const NO_SERIES: Series = {
  group: null,
  names: [],
  time: new Float64Array(0),
  values: [],
  clock: false,
  unitMs: NaN,
  step: NaN,
};

/**
 * One series for the whole input, on this thread. With `across`, its signals are that signal in each device, in the
 * order of `devices`. Without, they are the signals of all rows pooled.
 */
export async function gatherAcross(
  request: SeriesRequest & { readonly across?: string; readonly groups?: readonly Cell[] },
): Promise<Run & { series: Series; devices: Cell[] }> {
  const { roles, align, across } = request;
  checkAlignment(align);
  if (across === undefined) return { ...(await gatherPooled(request)), devices: [] };
  if (roles.time.length === 0) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      '`across` pairs devices by time, and no column holds one. Name it with `time`.',
    );
  }
  // Buckets are the same for every device, so the reducers can already take the means.
  const {
    results,
    groups: devices,
    ...run
  } = await gatherSeries({ ...request, align: { every: align.every, timed: true } });
  const notes = [...run.notes];
  const tracks = results.map(({ time, values }) => readingsOf(time, values[0]));
  if (tracks.length === 0) return { ...run, series: NO_SERIES, devices };
  const aligned = alignTracks(tracks, align, roles.clock, (text) => notes.push(text));
  const names = devices.map(deviceName);
  return { ...run, notes, devices, series: { group: null, names, ...aligned } };
}
