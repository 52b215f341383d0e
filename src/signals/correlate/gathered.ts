import type { Row } from '../../frame/frame';
import { keyIdentity } from '../../frame/key-identity';
import { timeColumn } from '../../frame/time-scale';
import type { Evidence } from '../evidence';
import { searchPairs } from '../search/search';
import { gatherAcross, gatherSeries, type SeriesRequest } from '../series/gather';
import type { Series } from '../series/series';
import { correlateSeries, prepare, type SeriesArgs } from './gathered-task';
import type { GroupOutcome, Outcome } from './outcome';

export interface GatheredRequest extends SeriesRequest {
  readonly across: string | undefined;
}

function isOneSeries({ across, roles }: GatheredRequest): boolean {
  return across !== undefined || (roles.by.length === 0 && roles.files !== 'devices');
}

/** For what needs whole series. Several devices are shared out among reducers, and one series by its pairs. */
export async function gathered(request: GatheredRequest, args: SeriesArgs): Promise<Outcome> {
  if (!isOneSeries(request)) {
    const analysis = { module: require.resolve('./gathered-task'), name: correlateSeries.name, args };
    const { results, extremes, notes } = await gatherSeries<GroupOutcome>({ ...request, analysis });
    return { groups: results, extremes, notes };
  }
  const { series: given, extremes, notes } = await gatherAcross(request);
  const { series, varying, outcomeOf } = prepare(given, args.reference);
  return { groups: [outcomeOf(await searchPairs(series, varying, args.question, request.options))], extremes, notes };
}

/** Reads the series behind some findings again, for their plots. */
export async function evidenceFor(request: GatheredRequest, findings: readonly Row[]): Promise<Evidence[]> {
  const { roles, across } = request;
  const found = isOneSeries(request)
    ? [(await gatherAcross(request)).series]
    : (await gatherSeries({ ...request, groups: findings.map(({ group }) => group) })).results;
  const byGroup = new Map(found.map((series) => [keyIdentity(series.group), series]));
  return findings.map(({ group, a, b }) => {
    const series = byGroup.get(keyIdentity(across === undefined ? group : null)) as Series;
    const [first, second] = [a, b].map((name) => series.values[series.names.indexOf(name)]);
    return { time: roles.time.length > 0 ? timeColumn(series.time, series) : null, a: first, b: second };
  });
}
