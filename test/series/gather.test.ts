import { readFileSync } from 'node:fs';
import { findCorrelations, generateLogs } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { hasSharedData, sharedData, writeFile, writeFiles } from '../support/files';
import { samples, seeded } from './support';

const found = async (input, options) => (await findCorrelations(input, options)).toObjects();
const stamp = (minute) => new Date(Date.UTC(2024, 0, 1) + 60_000 * minute).toISOString();
const { normal, uniform } = seeded(1);
const source = samples(310, () => Math.round(100 * normal()));
/** Each minute's line, in no order, with some lost and some twice. */
const messy = (header, lineAt) =>
  [
    header,
    ...[...samples(300)]
      .flatMap((t) => Array(t % 17 === 5 ? 0 : t % 23 === 1 ? 2 : 1).fill(lineAt(t)))
      .map((line) => [uniform(), line])
      .sort((a, b) => a[0] - b[0])
      .map(([, line]) => line),
  ].join('\n');

test.each([
  ['dates', 'time', stamp, 180],
  ['a date and a time of day', 'date,time', (t) => stamp(t).slice(0, 19).replace('T', ','), 180],
  ['epoch seconds', 'timestamp', (t) => 1_700_000_000 + 60 * t, 180],
  ['plain numbers', 'time', (t) => (t / 10).toFixed(1), 0.3],
])('a lag is found in unsorted rows with gaps and repeats, timed by %s', async (_, header, timeAt, lagTime) => {
  const log = writeFile(
    'log.csv',
    messy(`${header},x,y`, (t) => `${timeAt(t)},${source[t + 3]},${source[t]}`),
  );
  expect(await found(log, { maxLag: 5 })).toMatchObject([
    { a: 'x', b: 'y', r: 1, lag: 3, lagTime: expect.closeTo(lagTime, 9), atEdge: false },
  ]);
});

test('files that name their signal alike are paired by time, and named after the file', async () => {
  const folder = writeFiles({
    'inlet.csv': messy('time,value', (t) => `${stamp(t)},${source[t]}`),
    'outlet.csv': messy('time,value', (t) => `${stamp(t + 10)},${-source[t + 10]}`),
  });
  expect(await found(folder)).toMatchObject([{ a: 'inlet', b: 'outlet', r: expect.closeTo(-1, 12) }]);
});

test('the lags planted in a fleet are found through jitter, with or without `every`', async () => {
  const { output, truth } = await generateLogs({ scenario: 'fleet', devices: 5, rows: 1500, signals: 4 });
  for (const every of [undefined, '5m']) {
    const rows = await found(output, { maxLag: 15, every, splitSize: 40_000 });
    for (const { device, a, b, lag } of truth.pairs)
      expect(rows).toContainEqual(expect.objectContaining({ group: device, a, b, lag, lagTime: 300 * lag }));
  }
});

describe.skipIf(!hasSharedData)('real logs give the values that pandas found', () => {
  const expected = (file) => JSON.parse(readFileSync(sharedData('real', 'expected.json'), 'utf8')).files[file];

  test.each(['AirQualityUCI.csv', 'toa5-station-daily.dat', 'hobo-little-drisko.csv'])(
    'the best lag in %s',
    async (file) => {
      const [{ a, b, maxLag, bestLag, atEdgeOfSearch, r, n }] = expected(file).lagged;
      expect(await found(sharedData('real', file), { columns: [a, b], maxLag, threshold: 0 })).toMatchObject([
        { a, b, lag: bestLag, atEdge: atEdgeOfSearch, r: expect.closeTo(r, 9), n },
      ]);
    },
  );

  test.each([
    ['equalTimestamps', undefined],
    ['hourlyMeans', '1h'],
  ])('two files on %s', async (field, every) => {
    const { r, n } = expected('nab-speed-6005.csv')['with nab-occupancy-6005.csv'][field];
    expect(await found(sharedData('real', 'nab-*.csv'), { every, threshold: 0 })).toMatchObject([
      { r: expect.closeTo(r, 9), n },
    ]);
  });
});
