import { TsmrError } from '../../common/errors';
import type { Cell } from '../../frame/column';
import { itemsToArray } from '../../frame/items';
import { compareKeys } from '../../frame/order';
import type { Input } from '../../mapreduce/input';
import type { JobOptions } from '../../mapreduce/job-options';
import type { PlannedInput } from '../../mapreduce/planned-input';
import { collectJob } from '../../mapreduce/submit';
import type { Roles } from '../roles/roles';
import type { Codes, Extremes } from '../sentinels/watch';
import { align as alignTracks } from './align';
import { deviceName } from './device-series';
import { type GatherArgs, type Gathered, gatherProgram } from './gather-task';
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
}

export type OneSeries = Run & { readonly series: Series };

/**
 * Gathers each device's rows in a reducer, aligns them, and hands the series to `analysis` there, which names an
 * `Analysis`. Without one the series themselves come back. The results are in the order of the devices.
 */
export async function gatherSeries<Result = Series>(
  request: SeriesRequest & Pick<GatherArgs, 'analysis' | 'groups'>,
): Promise<Run & { results: Result[]; groups: Cell[] }> {
  const { name, input, roles, align, codes, analysis, groups, options } = request;
  const program = gatherProgram({ roles, align, codes, analysis, groups });
  const { batches, summary } = await collectJob({ name, sources: [input], program, reduces: true, options });
  const gathered: Gathered<Result>[] = batches.flatMap((batch) => itemsToArray(batch.valueItems).flat());
  const devices = gathered.filter((entry) => 'result' in entry).sort((a, b) => compareKeys(a.group, b.group));
  return {
    results: devices.map(({ result }) => result),
    groups: devices.map(({ group }) => group),
    extremes: gathered.flatMap((entry) => ('extremes' in entry ? [entry.extremes] : [])),
    notes: summary.notes,
  };
}

export const NO_SERIES: Series = {
  group: null,
  names: [],
  time: new Float64Array(0),
  values: [],
  clock: false,
  unitMs: NaN,
  step: NaN,
};

/** One series, on this thread, whose signals are the only signal of each device. */
export async function gatherAcross(request: SeriesRequest): Promise<OneSeries> {
  const { roles, align } = request;
  if (roles.time.length === 0) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      '`across` pairs devices by time, and no column holds one. Name it with `time`.',
    );
  }
  // Buckets are the same for every device, so the reducers can already take the means.
  const { results, groups, ...run } = await gatherSeries({ ...request, align: { every: align.every, timed: true } });
  const notes = [...run.notes];
  const tracks = results.map(({ time, values }) => readingsOf(time, values[0]));
  if (tracks.length === 0) return { ...run, series: NO_SERIES };
  const aligned = alignTracks(tracks, align, roles.clock, (text) => notes.push(text));
  return { ...run, notes, series: { group: null, names: groups.map(deviceName), ...aligned } };
}
