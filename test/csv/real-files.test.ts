// Expected values come with the files: from pandas for the real logs, R for eedigi, and NIST's certified values.
import { readdirSync, readFileSync } from 'node:fs';
import { mean, sampleStandardDeviation } from 'simple-statistics';
import { cor, csv, readFrame } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { joinDateAndClock } from '#dist/src/formats/time/columns';
import { hasSharedData, sharedData } from '../support/files';

const json = (...path) => JSON.parse(readFileSync(sharedData(...path), 'utf8'));

describe.skipIf(!hasSharedData)('shared data', () => {
  test.each([
    'skab-valve1-0.csv',
    'AirQualityUCI.csv',
    'cmapss-train-FD001.txt',
    'toa5-station-daily.dat',
    'hobo-little-drisko.csv',
    'multihop-motes.csv',
    'nab-speed-6005.csv',
    'nab-occupancy-6005.csv',
  ])('%s', async (name) => {
    const expected = json('real/expected.json').files[name];
    const { missing, names } = expected.options;
    const frame = await readFrame(sharedData('real', name), { inputFormat: csv({ missing, names }) });
    expect([frame.numRows, frame.columns]).toEqual([expected.rows, expected.columns]);
    for (const signal of expected.signals ?? []) {
      const count = frame.col(signal).numbers().filter(Number.isNaN).length;
      expect([signal, count]).toEqual([signal, expected.missing?.[signal] ?? 0]);
    }
    for (const { a, b, r } of expected.allRows?.pairs ?? []) {
      if (r === null) expect(cor(frame.col(a), frame.col(b))).toBeNaN();
      else expect(cor(frame.col(a), frame.col(b))).toBeCloseTo(r, 9);
    }
    if (expected.emptyRowsDropped) expect(frame.notes.join()).toContain(`${expected.emptyRowsDropped} rows`);
    if (!expected.time) return;
    const dates = frame.vectors.find((column) => column.type === 'time');
    const times = frame.columns.includes('Time') ? joinDateAndClock(dates, frame.col('Time')) : dates;
    expect([times.get(0), times.get(frame.numRows - 1)]).toEqual([
      new Date(`${expected.time.first}Z`),
      new Date(`${expected.time.last}Z`),
    ]);
  });

  test('the published demonstrator', async () => {
    for (const device of json('eedigi/expected.json').devices) {
      const frame = await readFrame(sharedData('eedigi', device.file));
      expect([frame.numRows, new Set(frame.col('y')).size]).toEqual([device.rows, device.distinct_y]);
      expect(cor(frame.col('y'), frame.col('v'))).toBeCloseTo(device.pearson_y_v, 12);
    }
  });

  test('csv-spectrum', async () => {
    const names = readdirSync(sharedData('csv-spectrum/csvs'));
    expect(names).toHaveLength(11);
    for (const name of names) {
      for (const splitSize of [1e6, 3]) {
        const frame = await readFrame(sharedData('csv-spectrum/csvs', name), {
          inputFormat: csv({ types: 'text' }),
          splitSize,
        });
        expect(frame.toObjects()).toEqual(json('csv-spectrum/json', name.replace('.csv', '.json')));
      }
    }
  });

  test('csv-spectrum with no options', async () => {
    for (const name of readdirSync(sharedData('csv-spectrum/csvs'))) {
      const reading = readFrame(sharedData('csv-spectrum/csvs', name));
      // One letter among numbers cannot be told from a faulty reading.
      if (name === 'utf8.csv') await expect(reading).rejects.toThrow(/line 3, column 'c'.*`types`/);
      else {
        const rows = (await reading)
          .toObjects()
          .map((row) => Object.entries(row).map(([key, cell]) => [key, String(cell ?? '')]));
        expect(rows.map(Object.fromEntries)).toEqual(json('csv-spectrum/json', name.replace('.csv', '.json')));
      }
    }
  });

  test('NIST univariate sets', async () => {
    for (const [name, certified] of Object.entries(json('nist/expected.json').univariate)) {
      const inputFormat = csv({ skipLines: certified.firstDataLine - 1 });
      const values = (await readFrame(sharedData('nist', name), { inputFormat })).col('V1').toArray();
      expect(values).toHaveLength(certified.n);
      expect(Math.abs(mean(values) / certified.mean - 1)).toBeLessThan(certified.relativeTolerance);
      expect(Math.abs(sampleStandardDeviation(values) / certified.sampleSd - 1)).toBeLessThan(
        certified.relativeTolerance,
      );
    }
  });
});
