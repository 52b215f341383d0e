import { readFileSync } from 'node:fs';
import { csv, findCorrelations } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { hasSharedData, sharedData } from '../support/files';
import { expectPairs } from './support';

const expectedIn = (folder) => JSON.parse(readFileSync(sharedData(folder, 'expected.json'), 'utf8'));
const real = (name) => sharedData('real', name);
const among = (found, pairs) =>
  found.filter((row) => pairs.some(({ a, b }) => [a, b].sort().join() === [row.a, row.b].sort().join()));

// The expected values are from pandas, checked with SciPy and DuckDB.
describe.skipIf(!hasSharedData)('real logs', () => {
  const files = hasSharedData ? expectedIn('real').files : {};

  // Only what a file cannot tell is given: the names of columns, and which are no signals.
  function optionsFor(name) {
    const { names, exclude } = files[name].options;
    const labels = exclude?.filter((column) => !['#', 'RECORD', 'anomaly', 'changepoint', 'label'].includes(column));
    return { exclude: labels, inputFormat: names && csv({ names }) };
  }

  function expectTable(found, { pairs, above, countAbove }, group = null) {
    const strong = found.filter(({ r }) => Math.abs(r) > 0.75);
    expect(strong.numRows).toBe(countAbove);
    if (above)
      expectPairs(
        strong,
        above.map((pair) => ({ ...pair, group })),
      );
    expectPairs(
      among(found, pairs),
      pairs.filter(({ r }) => r !== null).map((pair) => ({ ...pair, group })),
    );
  }

  it.each(Object.keys(files).filter((name) => files[name].allRows))('%s gives its correlations', async (name) => {
    const { allRows, perDevice, countAboveSummedOverDevices = allRows.countAbove } = files[name];
    const options = { ...optionsFor(name), threshold: 0 };
    const pooled = await findCorrelations(real(name), { ...options, by: null });
    expectTable(pooled, allRows);
    for (const signal of allRows.constant) expect(pooled.notes.join()).toContain(`'${signal}'`);
    const found = await findCorrelations(real(name), options);
    expect(found.filter(({ r }) => Math.abs(r) > 0.75).numRows).toBe(countAboveSummedOverDevices);
    for (const [device, table] of Object.entries(perDevice ?? {})) {
      expectTable(
        found.filter(({ group }) => String(group) === device),
        table,
        device,
      );
    }
  });

  const casesOf = (kind) =>
    Object.entries(files).flatMap(([name, file]) => (file[kind] ?? []).map((each) => [name, each]));

  it.each(casesOf('lagged'))('%s gives its lag', async (name, { a, b, maxLag, bestLag, atEdgeOfSearch, r, n }) => {
    const found = await findCorrelations(real(name), { columns: [a, b], maxLag, threshold: 0 });
    expectPairs(found, [{ a, b, r, n }]);
    expect(found.toObjects()).toMatchObject([{ a, b, lag: bestLag, atEdge: atEdgeOfSearch }]);
  });

  it.each(casesOf('acrossDevices'))('%s gives its pairs of devices', async (name, { signal, alignOn, pairs }) => {
    const every = alignOn.includes('5-minute') ? '5m' : undefined;
    const found = await findCorrelations(real(name), { across: signal, every, threshold: 0 });
    expectPairs(found.drop('group'), pairs);
  });

  it('pairs one file per signal by time', async () => {
    const { equalTimestamps, hourlyMeans } = files['nab-speed-6005.csv']['with nab-occupancy-6005.csv'];
    const pair = { a: 'nab-occupancy-6005', b: 'nab-speed-6005' };
    expectPairs(await findCorrelations(real('nab-*.csv'), { threshold: 0 }), [{ ...pair, ...equalTimestamps }]);
    expectPairs(await findCorrelations(real('nab-*.csv'), { threshold: 0, every: '1h' }), [
      { ...pair, ...hourlyMeans },
    ]);
  });

  it.each(['pearson', 'spearman', 'kendall'])("gives R's %s for the demonstrator", async (method) => {
    const found = await findCorrelations(sharedData('eedigi', '*.csv.gz'), {
      columns: ['y', 'v'],
      method,
      threshold: 0,
    });
    const expected = expectedIn('eedigi').devices.map((device) => ({
      group: device.id,
      a: 'y',
      b: 'v',
      r: device[`${method}_y_v`],
    }));
    expectPairs(found, expected, 1e-12);
  });
});
