import type { Row } from '../../frame/frame';
import { timeColumn } from '../../frame/time-scale';
import type { Evidence } from '../evidence';
import { deviceName } from './device-series';
import { gatherSeries, type SeriesRequest } from './gather';

/** Reads the signals that findings name (as `a` and `b`, or as `signal`) again, aligned as the request had them. */
export async function seriesEvidence(request: SeriesRequest, findings: readonly Row[]): Promise<Evidence[]> {
  const groups = findings.map(({ group }) => group);
  // The signal of the first run may have been aborted since.
  const options = { ...request.options, signal: undefined };
  const { results } = await gatherSeries({ ...request, name: 'readings', groups, options });
  const byDevice = new Map(results.map((series) => [deviceName(series.group), series]));
  return findings.map(({ group, signal, a = signal, b }) => {
    const series = byDevice.get(deviceName(group));
    const readings = (name: string): Float64Array => series?.values[series.names.indexOf(name)] ?? new Float64Array(0);
    const time = series && request.roles.time.length > 0 ? timeColumn(series.time, series) : null;
    return { time, a: readings(a), b: b === null || b === undefined ? null : readings(b) };
  });
}
