import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from '@uwdata/flechette';
import * as fc from 'fast-check';
import { Column, Frame, keyval, native } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { projectRoot, scratchFolder, writeFile } from '../support/files';
import { load, store } from './support';

const shapeOf = (items) =>
  items && (items instanceof Frame ? items.vectors.map((column, at) => [items.columns[at], column.type]) : items.type);
const shapes = (batches) =>
  batches.flatMap((batch) => Array(batch.length).fill([shapeOf(batch.keyItems), shapeOf(batch.valueItems)]));

const cellKinds = [
  fc.double(),
  fc.date(),
  fc.boolean(),
  fc.string({ unit: 'binary' }),
  fc.constantFrom('', 'a', '\ud800', '\udc00x', '\ufeffmark', '\ufffd'),
  fc.array(fc.double()),
  fc.float64Array(),
  fc.jsonValue({ maxDepth: 2 }),
  fc.anything({ withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true, maxDepth: 2 }),
];
const column = (length) =>
  fc
    .constantFrom(...cellKinds)
    .chain((cell) => fc.array(fc.option(cell), { minLength: length, maxLength: length }))
    .map(Column.from);
const items = (length) =>
  fc.oneof(
    column(length),
    fc.dictionary(fc.constantFrom('a', 'b', 'key', 'value', ''), column(length), { minKeys: 1 }).map(Frame.from),
  );
const batch = fc
  .integer({ min: 1, max: 9 })
  .chain((length) =>
    fc
      .tuple(fc.option(items(length)), items(length))
      .map(([keys, values]) => (keys ? keyval(keys, values) : keyval(values))),
  );

describe('the native format', () => {
  test('gives back any batches with their values, columns and types', async () => {
    const roundTrips = fc.property(fc.array(batch, { maxLength: 4 }), async (batches) => {
      const { pairs, chunks } = await load(await store(batches, native()));
      expect(pairs).toEqual(batches.flatMap((each) => each.pairs()));
      expect(shapes(chunks)).toEqual(shapes(batches));
    });
    await fc.assert(roundTrips, { seed: 1, numRuns: 150 });
  });

  test.each([[[1.7e12 + 0.25, 1.7e12 + 0.001, Number.NaN]], [[1 / 3, -8e15]]])(
    'keeps fractions of a millisecond',
    async (times) => {
      const column = Column.of({ type: 'time', values: Float64Array.from(times) });
      const { chunks } = await load(await store([keyval(column)], native()));
      expect(chunks[0].valueItems.data).toEqual(column.data);
    },
  );

  test('keeps a frame that is one value, and rows without columns', async () => {
    const frame = Frame.from({ a: [1, 2] });
    const { pairs } = await load(await store([keyval('k', [frame]), keyval(frame.select())], native()));
    expect(pairs[0][1].toObjects()).toEqual([{ a: 1 }, { a: 2 }]);
    expect(pairs.slice(1)).toEqual([
      [null, {}],
      [null, {}],
    ]);
  });

  test('keeps the columns of an empty batch', async () => {
    const empty = Frame.from({ id: ['a'], at: [new Date(0)] }).slice(0, 0);
    const { plan, chunks } = await load(await store([keyval(empty)], native()));
    expect(chunks).toEqual([]);
    expect(shapeOf(plan.empty.valueItems)).toEqual([
      ['id', 'text'],
      ['at', 'time'],
    ]);
  });

  const large = Float64Array.from({ length: 400_000 }, (_, row) => row);

  test('splits a large file between batches, and lists them all for other readers', async () => {
    const path = await store([keyval('k', large)], native());
    const { plan, chunks } = await load(path, native(), 1);
    expect(plan.pieces.length).toBeGreaterThan(4);
    expect(chunks.flatMap((chunk) => [...chunk.values]).every((value, row) => value === row)).toBe(true);
    expect(tableFromIPC(readFileSync(path)).getChild('value').at(399_999)).toBe(399_999);
  });

  test('takes a change of type after much has been written', async () => {
    const { pairs } = await load(await store([keyval(large.subarray(0, 80_000)), keyval('k', ['late'])], native()));
    expect(pairs.slice(-2)).toEqual([
      [null, 79_999],
      ['k', 'late'],
    ]);
  });

  test('is sorted by key only when every file is', async () => {
    const folder = scratchFolder();
    await store([keyval('a', 1)], native(), { folder, name: 'one', sortedByKey: true });
    expect((await load(folder)).plan.shared.sortedByKey).toBe(true);
    await store([keyval('a', 1)], native(), { folder, name: 'two' });
    expect((await load(folder)).plan.shared.sortedByKey).toBe(false);
  });

  test('refuses a newer version, and a file that is cut off', async () => {
    const bytes = readFileSync(await store([keyval('a', [1, 2, 3])], native()));
    const newer = Buffer.from(bytes.toString('latin1').replaceAll('"version":1', '"version":2'), 'latin1');
    await expect(load(writeFile('new.arrow', newer))).rejects.toThrow(/version 2 .* Update tsmr/);
    await expect(load(writeFile('cut.arrow', bytes.subarray(0, 500)))).rejects.toThrow(
      /cut\.arrow is not a whole Arrow file/,
    );
  });

  test('refuses a function', async () => {
    await expect(store([keyval('a', { f() {} })], native())).rejects.toThrow(/cannot be stored/);
  });
});

// Written by test/fixtures/formats/make.py, which holds these values.
describe.each([
  'pandas-lz4.feather',
  'polars-lz4.arrow',
  'polars-zstd.arrow',
  'pyarrow-stream.arrows',
  'pyarrow-zstd.parquet',
  'polars.parquet',
  'duckdb.parquet',
])('%s', (name) => {
  test('reads as a keyless frame', async () => {
    const { pairs, notes } = await load(join(projectRoot, 'test/fixtures/formats', name));
    expect(pairs).toEqual([
      [
        null,
        {
          device: 'pump',
          serial: '9007199254740993',
          count: 1,
          level: 0.5,
          ok: true,
          at: new Date('2024-03-01T12:00:00.250Z'),
          tags: [1, 2],
        },
      ],
      [null, { device: null, serial: '7', count: null, level: null, ok: null, at: null, tags: null }],
      [
        null,
        {
          device: 'Lüfter',
          serial: null,
          count: -3,
          level: 1e300,
          ok: false,
          at: new Date('1969-12-31T23:59:59Z'),
          tags: [],
        },
      ],
    ]);
    expect(notes.join()).toMatch(/'serial' has integers too long/);
  });
});

test("Parquet's structs, decimals, dates, clocks and maps, as DuckDB writes them", async () => {
  const { pairs } = await load(join(projectRoot, 'test/fixtures/formats/nested.parquet'));
  expect(pairs.map(([, row]) => row)).toEqual([
    {
      'gps.lat': 59.5,
      'gps.fix.mode': '3d',
      'gps.fix.at': new Date('2024-03-01'),
      serial: '12345678901234567890123',
      price: 1.25,
      clock: 3630,
      counts: { a: 1 },
    },
    { 'gps.lat': null, 'gps.fix.mode': null, 'gps.fix.at': null, serial: '-5', price: null, clock: null, counts: null },
  ]);
});

test('an Arrow list that points outside its column is refused', async () => {
  const bytes = readFileSync(join(projectRoot, 'test/fixtures/formats/pyarrow-stream.arrows'));
  // The offsets of [1, 2] and null.
  const at = bytes.lastIndexOf(new Uint8Array(Int32Array.of(0, 2, 2).buffer));
  bytes.writeInt32LE(2 ** 30, at + 4);
  await expect(load(writeFile('bad.arrows', bytes))).rejects.toThrow(/bad\.arrows .*a list lies outside/);
});
