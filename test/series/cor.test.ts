import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { Column, cor } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { ranks } from '#dist/src/frame/sort-numbers';
import { hasSharedData, sharedData } from '../support/files';
import { samples, scipy } from './support';

const METHODS = ['pearson', 'spearman', 'kendall'];

describe.each(METHODS)('cor by %s', (method) => {
  test.each(scipy.pairs)('agrees with SciPy on $name', ({ x, y, sameTime }) => {
    expect(cor(x, y, { method })).toBeCloseTo(sameTime[method].r, 12);
    expect(cor(Column.from(y), Column.from(x), { method })).toBeCloseTo(sameTime[method].r, 12);
  });

  test('is undefined for a flat signal, and for fewer than three pairs', () => {
    expect(cor(Array(254).fill(0.3), samples(254), { method })).toBeNaN();
    expect(cor([1, 1, 1, 2], [1, 2, 3, null], { method })).toBeNaN();
    expect(cor([1, 2, null, null], [5, 7, 8, 9], { method })).toBeNaN();
    expect(cor([], [], { method })).toBeNaN();
  });

  test('is exactly 1 or -1 on a line, at any magnitude', () => {
    expect(cor(Int16Array.of(1, 2, 3, 4), Float32Array.of(8, 6, 4, 2), { method })).toBe(-1);
    expect(cor([1e200, 2e200, 4e200], [1e-200, 2e-200, 4e-200], { method })).toBeCloseTo(1, 14);
    expect(Math.abs(cor([0, 1, 2], [2.5, 2.5 + 1e-15, 2.5 + 2e-15], { method }))).toBeLessThanOrEqual(1);
  });
});

test('ties give the same Spearman in any order', () => {
  expect(cor([1, 1, 2, 3], [2, 1, 1, 3], { method: 'spearman' })).toBeCloseTo(0.5, 14);
  expect(cor([1, 1, 2, 3], [1, 2, 1, 3], { method: 'spearman' })).toBeCloseTo(0.5, 14);
});

test('ranks follow their definition on any doubles', async () => {
  const value = fc.oneof(fc.double(), fc.integer({ min: -3, max: 3 }), fc.double({ min: 0, max: 1e-9 }));
  await fc.assert(
    fc.property(fc.array(value, { maxLength: 300, size: 'max' }), (x) => {
      const rankOf = (v) => x.filter((w) => w < v).length + (x.filter((w) => w === v).length + 1) / 2;
      expect([...ranks(Float64Array.from(x))]).toEqual(x.map((v) => (Number.isNaN(v) ? NaN : rankOf(v))));
    }),
    { seed: 1 },
  );
});

test('cor names what is wrong with its arguments', () => {
  expect(() => cor([1, 2, 3], [1, 2])).toThrow(/x has 3 and y has 2/);
  expect(() => cor('y', [1])).toThrow(/`x` must be a column/);
  expect(() => cor(['a', 'b', 'c'], [1, 2, 3])).toThrow(/Numbers are needed/);
  expect(() => cor([1], [1], { method: 'rank' })).toThrow(/'spearman'/);
  expect(() => cor([1], [1], { metod: 'kendall' })).toThrow(/Did you mean 'method'/);
});

describe.skipIf(!hasSharedData)('cor on reference data', () => {
  const json = (...path) => JSON.parse(readFileSync(sharedData(...path), 'utf8'));
  const table = (text, firstLine, separator) =>
    text
      .trimEnd()
      .split('\n')
      .slice(firstLine - 1)
      .map((line) => line.trim().split(separator));
  const nistTable = (name, firstLine, separator = /\s+/) =>
    table(readFileSync(sharedData('nist', name), 'utf8'), firstLine, separator);
  const column = (rows, index) => rows.map((row) => Number(row[index]));

  test("meets NIST's sets, and Anscombe's", () => {
    const expected = json('nist', 'expected.json');
    for (const [name, set] of Object.entries(expected.univariate)) {
      const x = column(nistTable(name, set.firstDataLine), 0);
      const r = cor(x.slice(0, -1), x.slice(1));
      if (set.pearsonOfShiftedPairsLag1 === null) expect(r).toBeNaN();
      else expect(r, name).toBeCloseTo(set.pearsonOfShiftedPairsLag1, 10);
    }
    const norris = nistTable('Norris.dat', 61);
    expect(cor(column(norris, 0), column(norris, 1))).toBeCloseTo(expected['Norris.dat'].pearson, 13);
    for (const [name, set] of Object.entries(expected['anscombe.csv'].sets)) {
      const rows = nistTable('anscombe.csv', 2, ',').filter((row) => row[0] === name);
      for (const method of ['pearson', 'spearman']) {
        expect(cor(column(rows, 1), column(rows, 2), { method })).toBeCloseTo(set[method], 10);
      }
    }
  });

  test("agrees with R on the article's logs", () => {
    for (const device of json('eedigi', 'expected.json').devices) {
      const rows = table(gunzipSync(readFileSync(sharedData('eedigi', device.file))).toString(), 2, ';');
      for (const method of METHODS) {
        expect(cor(column(rows, 3), column(rows, 5), { method })).toBeCloseTo(device[`${method}_y_v`], 12);
      }
    }
  });
});
