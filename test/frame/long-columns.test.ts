// The kernels take a column in blocks and vectors. The references are plain array methods and simple-statistics.
import * as fc from 'fast-check';
import * as plain from 'simple-statistics';
import { Column, Frame } from 'tsmr';
import { expect, test } from 'vitest';

const settings = { seed: 1, numRuns: 40 };
const lengths = fc.oneof(fc.nat(40), fc.integer({ min: 2030, max: 2070 }), fc.integer({ min: 4090, max: 5000 }));
const tables = fc.tuple(lengths, fc.nat(999), fc.constantFrom(0, 0.02, 0.9)).map(([length, seed, gaps]) => {
  const noise = (row, salt) => Math.abs(1e4 * Math.sin(seed + row * salt)) % 1;
  const orGap = (row, salt, value) => (noise(row, salt) < gaps ? null : value);
  return Array.from({ length }, (_, row) => ({
    x: orGap(row, 1.1, Math.round(20 * noise(row, 2.3) ** 3) - 3),
    y: orGap(row, 3.7, 1e3 * noise(row, 4.1)),
    text: orGap(row, 5.3, `t${row % 7}`),
    flag: orGap(row, 6.7, row % 3 === 0),
    other: orGap(row, 7.9, [row]),
  }));
});
const frameOf = (rows) =>
  Frame.from(
    Object.fromEntries(['x', 'y', 'text', 'flag', 'other'].map((name) => [name, rows.map((row) => row[name])])),
  );
const check = (holds) => fc.assert(fc.property(tables, holds), settings);
const expectSame = (actual, expected) => expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));

test('filter and dropNa keep the rows that an array filter keeps', async () => {
  await check((rows) => {
    const frame = frameOf(rows);
    const kept = (test) => rows.filter((row) => test(row, Object.values(row)));
    expectSame(
      frame.filter(frame.col('x').ge(2)),
      kept(({ x }) => x !== null && x >= 2),
    );
    expectSame(
      frame.filter(frame.col('y').lt(frame.col('x'))),
      kept(({ x, y }) => x !== null && y !== null && y < x),
    );
    expectSame(
      frame.dropNa(),
      kept((_, cells) => !cells.includes(null)),
    );
    expectSame(
      frame.dropNa({ how: 'all' }),
      kept((_, cells) => cells.some((cell) => cell !== null)),
    );
  });
});

test('arithmetic and fillNa give what JavaScript gives row by row', async () => {
  await check((rows) => {
    const [x, y] = ['x', 'y'].map((name) => frameOf(rows).col(name));
    const expected = rows.map((row) => (row.x === null ? null : ((row.x + 0.1) * (row.y ?? 7) - row.x) / 3));
    expectSame(x.add(0.1).mul(y.fillNa(7)).sub(x).div(3), expected);
  });
});

test('sums, deviations and quantiles are those of the values that are there', async () => {
  await check((rows) => {
    for (const name of ['x', 'y']) {
      const column = Column.from(rows.map((row) => row[name]));
      const values = column.toArray().filter((value) => value !== null);
      expect(column.count()).toBe(values.length);
      if (values.length < 2) continue;
      expect([column.min(), column.max(), column.median()]).toEqual([
        ...plain.extent(values),
        expect.closeTo(plain.median(values), 9),
      ]);
      expect(column.sum()).toBeCloseTo(plain.sum(values), 6);
      expect(column.std()).toBeCloseTo(plain.sampleStandardDeviation(values), 9);
    }
  });
});

test('rolling gives what each window gives by itself', async () => {
  const references = { mean: plain.mean, sum: plain.sum, min: plain.min, max: plain.max };
  await check((all) => {
    const cells = all.slice(0, 300).map((row) => row.x);
    for (const [statistic, of] of Object.entries(references)) {
      const expected = cells.map((_, row) => {
        const window = row < 4 ? [] : cells.slice(row - 4, row + 1).filter((cell) => cell !== null);
        return window.length > 0 ? of(window) : null;
      });
      expectSame(Frame.from({ x: cells }).rolling(5, { statistic }).col('x'), expected);
    }
  });
});

test('long groups have the medians that sorting finds', () => {
  const rows = Array.from({ length: 9001 }, (_, row) => ({ g: row % 4, v: row % 4 && row % 7 ? Math.sin(row) : null }));
  const medians = [1, 2, 3].map((group) => {
    const sorted = rows.flatMap(({ g, v }) => (g === group && v !== null ? [v] : [])).sort((a, b) => a - b);
    return expect.closeTo((sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2, 12);
  });
  expect(Frame.from(rows).groupby('g').median('v').col('v_median').toArray()).toEqual([null, ...medians]);
});
