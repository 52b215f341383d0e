import type { Row } from '../../frame/frame';
import { timeColumn } from '../../frame/time-scale';
import type { PlannedInput } from '../../mapreduce/planned-input';
import type { Evidence } from '../evidence';
import { searchPairs } from '../search/search';
import { SentinelWatch } from '../sentinels/watch';
import { seriesOf } from '../series/device-series';
import { seriesEvidence } from '../series/evidence';
import { gatherAcross, gatherSeries, type SeriesRequest } from '../series/gather';
import { readingsIn } from '../series/gather-task';
import type { Series } from '../series/series';
import { correlateSeries, prepare, type SeriesArgs } from './gathered-task';
import type { GroupOutcome, Outcome } from './outcome';
import { oneWideDevice } from './wide';

export interface GatheredRequest extends SeriesRequest {
  readonly input: PlannedInput;
  readonly across: string | undefined;
}

function isOneSeries({ across, roles }: GatheredRequest): boolean {
  return across !== undefined || (roles.by.length === 0 && roles.files !== 'devices');
}

/** A frame's own arrays serve as the series, so that searching it does not double it. */
async function oneSeries(request: GatheredRequest): Promise<Omit<Outcome, 'groups'> & { series: Series }> {
  const { input, roles, align, codes, across } = request;
  if (across !== undefined || input.files.length > 0) return gatherAcross(request);
  const notes: string[] = [];
  const watch = new SentinelWatch(codes);
  const readings = readingsIn(await input.head(Infinity), roles, null);
  const series = seriesOf(null, readings, { roles, align, watch }, (text) => notes.push(text));
  return { series, extremes: [watch.extremes()], notes };
}

/** For what needs whole series. Several devices are shared out among reducers, and one series by its pairs. */
export async function gathered(request: GatheredRequest, args: SeriesArgs): Promise<Outcome> {
  const one = await (isOneSeries(request) ? oneSeries(request) : oneWideDevice(request));
  if (!one) {
    const analysis = { module: require.resolve('./gathered-task'), name: correlateSeries.name, args };
    const { results, extremes, notes } = await gatherSeries<GroupOutcome>({ ...request, analysis });
    return { groups: results, extremes, notes };
  }
  const { series: given, extremes, notes } = one;
  const { series, varying, outcomeOf } = prepare(given, args.reference);
  return { groups: [outcomeOf(await searchPairs(series, varying, args.question, request.options))], extremes, notes };
}

/** Reads the series behind some findings again, for their plots. */
export async function evidenceFor(request: GatheredRequest, findings: readonly Row[]): Promise<Evidence[]> {
  if (request.across === undefined) return seriesEvidence(request, findings);
  // The signal of the first run may have been aborted since.
  const { series } = await gatherAcross({ ...request, options: { ...request.options, signal: undefined } });
  const readings = (device: string): Float64Array => series.values[series.names.indexOf(device)];
  return findings.map(({ a, b }) => ({ time: timeColumn(series.time, series), a: readings(a), b: readings(b) }));
}
