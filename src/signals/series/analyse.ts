import { TsmrError } from '../../common/errors';
import { badOption, checkOptionNames } from '../../common/options';
import { type Cell, Column } from '../../frame/column';
import type { ColumnType } from '../../frame/column-data';
import { Frame, type Row } from '../../frame/frame';
import { checkDuration, type Duration } from '../../frame/time-scale';
import type { Program } from '../../job/logic';
import type { Input } from '../../mapreduce/input';
import { JOB_OPTION_NAMES, type JobOptions } from '../../mapreduce/job-options';
import { type FindingsOrigin, withOrigin } from '../evidence';
import { listNames } from '../roles/list-names';
import { ROLE_OPTIONS, type RoleOptions, type Roles, withRoles } from '../roles/roles';
import { checkSignalCount } from '../roles/signal-columns';
import { type SentinelOptions, withoutSentinels } from '../sentinels/sentinels';
import { deviceName } from './device-series';
import { seriesEvidence } from './evidence';
import { gatherSeries } from './gather';
import type { Alignment } from './series';

/** The options of every analysis of signals over time. */
export interface SeriesOptions extends RoleOptions, SentinelOptions, JobOptions {
  /** Takes means over buckets of this length, such as `'10m'`, which start on the clock. */
  readonly every?: Duration;
  /** Only these devices. */
  readonly devices?: readonly Cell[];
}

/** A function of the library that runs one analysis on each device. */
export interface SeriesAnalysis<Result> {
  readonly name: string;
  /** Beside those of `SeriesOptions`. */
  readonly optionNames: readonly string[];
  readonly fewestSignals: 1 | 2;
  readonly align: Alignment;
  readonly origin: (roles: Roles) => Omit<FindingsOrigin, 'evidence'>;
  /** Names an `Analysis`. */
  program(roles: Roles): Program;
  report(results: readonly Result[], roles: Roles): Frame;
  /** The columns that identify a finding, to tell whether a doubtful sentinel changes any. */
  readonly findingColumns?: readonly string[];
}

const SERIES_OPTIONS = [...ROLE_OPTIONS, 'sentinels', 'every', 'devices'];

function decisionsOf(findings: Frame, columns: readonly string[]): string {
  const rows = findings
    .filter((row) => row.significant !== false)
    .select(columns)
    .toObjects();
  return [...new Set(rows.map((row) => JSON.stringify(row)))].sort().join();
}

/** Finds the roles of the columns, sets sentinels aside, and runs the analysis as one job. */
export async function analyseSeries<Result>(
  input: Input,
  options: SeriesOptions,
  analysis: SeriesAnalysis<Result>,
): Promise<Frame> {
  const { name, findingColumns } = analysis;
  checkOptionNames(name, options, [...analysis.optionNames, ...SERIES_OPTIONS, ...JOB_OPTION_NAMES]);
  const { devices, sentinels } = options;
  if (devices !== undefined && !Array.isArray(devices)) throw badOption('devices', devices, 'an array of devices');
  checkDuration('every', options.every);
  const align = { ...analysis.align, every: options.every };
  return withRoles(input, options, options, async (roles, planned) => {
    checkSignalCount(name, analysis.fewestSignals, roles);
    const { result, notes } = await withoutSentinels(
      { signals: roles.signals, sentinels },
      async (codes) => {
        const request = { name, input: planned, roles, align, codes, options };
        const run = await gatherSeries<Result>({ ...request, analysis: analysis.program(roles), groups: devices });
        const seen = new Set(run.groups.map(deviceName));
        const absent = devices?.map(deviceName).filter((device) => !seen.has(device)) ?? [];
        if (absent.length > 0) throw new TsmrError('NOT_FOUND', `No row is from the device ${listNames(absent)}.`);
        return { ...run, request, findings: analysis.report(run.results, roles) };
      },
      findingColumns && (({ findings }) => decisionsOf(findings, findingColumns)),
    );
    const untimed = roles.time.length > 0 ? [] : ['No column holds a time, so each row is one step, counted from 0.'];
    return withOrigin(result.findings.withNotes([...roles.notes, ...untimed, ...notes, ...result.notes]), {
      ...analysis.origin(roles),
      evidence: (findings) => seriesEvidence({ ...result.request, input }, findings),
    });
  });
}

/** A frame with these columns even when there are no rows. Times are given as numbers; `group` is of any type. */
export function tableOf(rows: readonly Row[], types: Readonly<Record<string, ColumnType>>): Frame {
  const vectors = Object.entries(types).map(([name, type]) => {
    const values = rows.map((row) => row[name]);
    if (type === 'time') return Column.of({ type, values: Float64Array.from(values) });
    return type === 'any' || values.some((value) => value !== undefined)
      ? Column.from(values)
      : Column.missing(type, rows.length);
  });
  return new Frame(Object.keys(types), vectors, rows.length);
}
