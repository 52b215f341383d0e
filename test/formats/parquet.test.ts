import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parquetReadObjects } from 'hyparquet';
import { Frame, keyval, parquet } from 'tsmr';
import { expect, test } from 'vitest';
import { readerOf } from '#dist/src/formats/registry';
import { projectRoot, writeFile } from '../support/files';
import { load, store, valuesIn } from './support';

const FIXTURES = join(projectRoot, 'test/fixtures/formats');
const PAGES = join(FIXTURES, 'pages');

// The values of `paged` in test/fixtures/formats/make.py.
const VALUES = {
  device: (row) => `dev-${row % 5}`,
  message: (row) => (row % 50 ? `Lüfter ${row >> 1}` : ''),
  level: (row) => row / 8 - 3,
  single: (row) => (row % 9) / 4,
  small: (row) => (row % 100) - 50,
  unsigned: (row) => 4e9 + row,
  count: (row) => (row - 100) * 1e10,
  price: (row) => (row - 9) / 4,
  ok: (row) => row % 3 === 0,
  day: (row) => (row - 9) * 864e5,
  at: (row) => (row - 9) * 1e10 + 0.25,
  'gps.lat': (row) => (row % 2 ? row : null),
};

test.each(readdirSync(PAGES))('the pages of %s give their values', async (name) => {
  const frame = Frame.concat((await load(join(PAGES, name))).chunks.map((chunk) => chunk.values));
  const cells = (column) =>
    column.type === 'time' ? Array.from(column.numbers(), (time) => (Number.isNaN(time) ? null : time)) : [...column];
  for (const [field, value] of Object.entries(VALUES)) {
    const expected = Array.from({ length: 200 }, (_, row) => (row % 7 === 3 ? null : value(row)));
    expect(cells(frame.col(field)), field).toEqual(expected);
  }
  expect([frame.col('steady').sum(), frame.col('nothing').count()]).toEqual([300, 0]);
});

test("what is written reads the same in hyparquet's own reader", async () => {
  const rows = Array.from({ length: 6000 }, (_, row) => ({
    repeating: row % 11 === 0 ? null : [0, -0, 1.5, Infinity][row % 4],
    distinct: row / 4,
    noise: Math.sin(row),
    constant: 'pump',
    label: row % 5 === 0 ? null : `é${row % 700}`,
    ok: row % 9 === 0 ? null : row % 2 === 0,
    at: row % 13 === 0 ? null : new Date((row - 9) * 1e9),
    nothing: null,
  }));
  const path = await store([keyval(Frame.from(rows))], parquet());
  expect(await parquetReadObjects({ file: new Uint8Array(readFileSync(path)).buffer })).toEqual(rows);
  expect(await valuesIn(path)).toEqual(rows);
});

test('a damaged page is refused, and names its file', async () => {
  const bytes = readFileSync(join(PAGES, 'duckdb.parquet')).fill(0xff, 30, 90);
  await expect(load(writeFile('bad.parquet', bytes))).rejects.toThrow(/bad\.parquet cannot be read as Parquet/);
});

test('a column of nothing but gaps has empty pages', async () => {
  expect(await valuesIn(join(FIXTURES, 'only-gaps.parquet'))).toEqual(Array(9).fill({ level: null, tags: null }));
});

test('lists are read over pages, and a run of billions in them is refused', async () => {
  const path = join(FIXTURES, 'lists.parquet');
  const tags = Array.from({ length: 200 }, (_, row) => (row % 7 === 3 ? null : Array(row % 3).fill(row % 5)));
  expect((await valuesIn(path)).map((row) => row.tags)).toEqual(tags);
  const outcomes = new Set();
  for (let at = 4; at < 300; at++) {
    const bytes = readFileSync(path);
    bytes.set([0xff, 0xff, 0xff, 0xff, 0x07], at);
    const read = valuesIn(writeFile('bad.parquet', bytes));
    outcomes.add(await read.then(({ length }) => length).catch(({ code }) => code));
  }
  outcomes.delete(200);
  expect([...outcomes]).toEqual(['BAD_DATA']);
});

test('the first rows come without the pages after them', async () => {
  const { plan, chunks } = await load(join(PAGES, 'spark-style.parquet'));
  const context = { rowsWanted: 45, advance() {} };
  const heads = [];
  for await (const chunk of readerOf(parquet()).read(plan.pieces[0], plan.shared, context)) heads.push(chunk.pairs());
  expect(heads).toEqual([chunks[0].slice(0, 45).pairs()]);
});
