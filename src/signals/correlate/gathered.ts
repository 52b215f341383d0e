import type { Row } from '../../frame/frame';
import { timeColumn } from '../../frame/time-scale';
import type { PlannedInput } from '../../mapreduce/planned-input';
import type { Evidence } from '../evidence';
import { searchPairs } from '../search/search';
import { seriesEvidence } from '../series/evidence';
import { gatherAcross, gatherSeries, type OneSeries, type SeriesRequest } from '../series/gather';
import { oneDevice } from '../series/one-device';
import { correlateSeries, prepare, type SeriesArgs } from './gathered-task';
import type { GroupOutcome, Outcome } from './outcome';

export interface GatheredRequest extends SeriesRequest {
  readonly input: PlannedInput;
  readonly across: string | undefined;
}

/** One device that is this wide would have a reducer to itself, and leave the other cores idle. */
const WIDE = { leastSignals: 256, mostBytes: 2 ** 28 };

function mayBeOneDevice({ input, roles: { by, files, interleaved, signals } }: GatheredRequest): boolean {
  if (by.length === 0) return files !== 'devices';
  return files === 'pooled' && interleaved === 1 && signals.length >= WIDE.leastSignals && input.cost <= WIDE.mostBytes;
}

async function oneSeries(request: GatheredRequest): Promise<OneSeries | null> {
  if (request.across !== undefined) return gatherAcross(request);
  return mayBeOneDevice(request) ? oneDevice(request) : null;
}

/** For what needs whole series. Several devices are shared out among reducers, and one series by its pairs. */
export async function gathered(request: GatheredRequest, args: SeriesArgs): Promise<Outcome> {
  const one = await oneSeries(request);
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
