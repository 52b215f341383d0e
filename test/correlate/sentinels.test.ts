import { csv, Frame, findCorrelations } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { writeFile } from '../support/files';
import { csvOf, expectPairs, randomOf, series, textbook } from './support';

const ROWS = 400;
const random = randomOf(1);
const heat = series(ROWS, () => 20 + 3 * random.normal());
const unrelated = series(ROWS, () => 50 + 5 * random.normal());
const related = heat.map((value) => 90 - 2 * value + random.normal());
const inOutage = (row) => row % 50 < 3;
const withOutages = (values, code) => values.map((value, row) => (inOutage(row) ? code : value));

describe('a code for a missing reading', () => {
  it.each([-200, -9999, -999.25, 9999, 999.9, 65535, 3276.7, -3.4e38, 9.9e37, Infinity])(
    '%s neither makes a finding nor hides one',
    async (code) => {
      const columns = { heat: withOutages(heat, code), unrelated: withOutages(unrelated, code), related };
      const found = await findCorrelations(Frame.from(columns));
      expectPairs(found, [{ a: 'heat', b: 'related', ...textbook(withOutages(heat, NaN), related) }]);
      expect(found.notes.join()).toContain(`Took ${code} (48 times in 'heat' and 'unrelated')`);
    },
  );

  it.each([{}, { splitSize: 500 }, { method: 'spearman' }, { method: 'kendall' }, { maxLag: 2 }, { every: 4 }])(
    'gives what an empty cell gives with %j',
    async (options) => {
      const find = (code) => {
        const file = writeFile(
          'log.csv',
          csvOf({ t: series(ROWS, Number), heat: withOutages(heat, code), other: withOutages(unrelated, code) }),
        );
        return findCorrelations(file, { threshold: 0, ...options });
      };
      const clean = await find(NaN);
      expect(clean.numRows).toBe(1);
      expectPairs(await find(-9999), clean.toObjects());
    },
  );

  it('is found behind another one, and behind a stray value', async () => {
    const coded = heat.map((value, row) => (row === 7 ? -12_345.6 : inOutage(row) ? [-999, -888][row % 2] : value));
    const found = await findCorrelations(Frame.from({ heat: coded, related }), { threshold: 0 });
    expect(found.col('n').toArray()).toEqual([ROWS - 24]);
  });

  it('stays with `sentinels: false`', async () => {
    const columns = { x: withOutages(heat, -200), y: withOutages(unrelated, -200) };
    const found = await findCorrelations(Frame.from(columns), { sentinels: false });
    expectPairs(found, [{ a: 'x', b: 'y', ...textbook(columns.x, columns.y) }]);
  });
});

describe('a true level', () => {
  it.each([
    [
      'zero at rest',
      withOutages(
        heat.map((value) => 1500 + value),
        0,
      ),
    ],
    [
      'an idle speed',
      withOutages(
        heat.map((value) => 3000 + value),
        600,
      ),
    ],
    ['the off state of a switch', withOutages(Array(ROWS).fill(0), 255)],
    ['a set point', series(ROWS, (row) => (row % 50 < 9 ? 500 * (1 + (row % 3)) : random.normal()))],
    ['a mode', series(ROWS, (row) => (inOutage(row) ? 10 : row % 4))],
    [
      'a limit that readings run into',
      withOutages(
        heat.map((value) => Math.min(99.9, 75 + value)),
        99.9,
      ),
    ],
  ])('such as %s stays data', async (_, x) => {
    const y = withOutages(unrelated, 0);
    expectPairs(await findCorrelations(Frame.from({ x, y }), { threshold: 0 }), [
      { a: 'x', b: 'y', ...textbook(x, y) },
    ]);
  });
});

it('takes no ordinary readings for codes, however few or coarse', async () => {
  const shapes = [
    random.normal,
    () => Math.round(4 * random.normal()),
    () => random.integer(0, 6),
    () => random.integer(-9, 9) * 10,
  ];
  const columns = (rows) => Object.fromEntries(series(60, (index) => [`s${index}`, series(rows, shapes[index % 4])]));
  for (const rows of [4, 6, 9, 14, 30, 300]) {
    expect((await findCorrelations(Frame.from(columns(rows)))).notes.join()).not.toContain('far outside');
  }
});

describe('a far value that may be either', () => {
  it.each([-1, 850])('is an error when %s decides a finding, which `missing` settles', async (value) => {
    const level = (values) =>
      withOutages(
        values.map((own) => 100 + own / 3),
        value,
      );
    const file = writeFile('log.csv', csvOf({ x: level(heat), y: level(unrelated) }));
    await expect(findCorrelations(file)).rejects.toThrow(`missing: [${value}]`);
    expect((await findCorrelations(file, { inputFormat: csv({ missing: [value] }) })).numRows).toBe(0);
  });

  it('is only noted when it decides nothing', async () => {
    const found = await findCorrelations(Frame.from({ x: withOutages(heat, 850), y: unrelated }));
    expect(found.notes.join()).toContain("Kept 850 (24 times in 'x')");
  });
});
