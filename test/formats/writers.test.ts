import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import {
  Column,
  csv,
  Frame,
  fromDfs,
  gzipped,
  jsonl,
  keyval,
  makeInputFormat,
  makeOutputFormat,
  mapreduce,
  parquet,
  pigHive,
  readFrame,
  text,
  toDfs,
} from 'tsmr';
import { describe, expect, test } from 'vitest';
import { scratchFolder, writeFile } from '../support/files';
import { load, store, valuesIn } from './support';

const written = async (batches, format) => readFileSync(await store(batches, format), 'utf8');

const linesOf = (column) => Frame.from({ column }).toCSV({ header: false }).split('\n').slice(0, -1);

test('numbers are spelled as String() spells them', async () => {
  const decimal = fc
    .tuple(fc.maxSafeInteger(), fc.nat(15), fc.integer({ min: -25, max: 12 }))
    .map(([digits, cut, power]) => Number(`${Math.trunc(digits / 10 ** cut)}e${power}`));
  const numRuns = Number(process.env.TSMR_NUMBERS ?? 40_000);
  const values = [
    ...(await fc.sample(fc.oneof(decimal, fc.double({ noNaN: true })), { seed: 1, numRuns })),
    ...Array.from({ length: 2098 }, (_, at) => 2 ** (at - 1074)),
    ...Array.from({ length: 632 }, (_, at) => Number(`1e${at - 323}`)),
  ];
  const lines = linesOf(values);
  expect(values.filter((value, row) => lines[row] !== (Object.is(value, -0) ? '-0' : String(value)))).toEqual([]);
});

test('times are spelled as toISOString() spells them', async () => {
  const near = fc.date({ min: new Date('-000002-01-01'), max: new Date('2401-01-01'), noInvalidDate: true });
  const dates = await fc.sample(fc.oneof(near, fc.date({ noInvalidDate: true })), { seed: 1, numRuns: 10_000 });
  expect(linesOf(dates)).toEqual(dates.map((date) => date.toISOString()));
});

test('text is quoted by the same rules in a cell as in the header', async () => {
  const part = fc.constantFrom(...'a1 ,"\'=-_\n\té', 'NA', 'true', 'Inf', 'a long plain text', 'x'.repeat(20));
  const agrees = (parts) => {
    const name = parts.join('');
    const spelled = Frame.from({ [name]: [name] }).toCSV();
    expect(spelled.slice(spelled.length / 2)).toBe(spelled.slice(0, spelled.length / 2));
  };
  await fc.assert(fc.property(fc.array(part, { maxLength: 3 }), agrees), { seed: 1, numRuns: 500 });
});

describe.each([
  ['csv', csv()],
  ['csv with decimal commas', csv({ separator: ';', decimal: ',' })],
  ['gzipped tsv', gzipped(csv({ separator: '\t' }))],
  ['jsonl', jsonl()],
  ['gzipped jsonl', gzipped(jsonl())],
  ['parquet', parquet()],
])('%s', (_, format) => {
  test('reads back the same', async () => {
    const awkward = fc.constantFrom(
      '',
      ' ',
      'NA',
      'null',
      '=1+1',
      "'=1",
      '-x',
      '@a',
      '\tb',
      'a,b;c',
      'two\nlines',
      'cr\r',
      '"',
      '#1',
      'é😀',
    );
    const row = fc.record({
      level: fc.option(fc.double({ noNaN: true })),
      'the, label': fc.option(
        fc.oneof(
          awkward,
          fc.string().map((rest) => `x${rest}`),
        ),
      ),
      '=ok': fc.option(fc.boolean()),
      at: fc.option(fc.date({ min: new Date('1000-01-01'), max: new Date('9999-01-01'), noInvalidDate: true })),
    });
    const first = { level: 0.5, 'the, label': 'pump', '=ok': true, at: new Date(0) };
    const roundTrips = async (rest) => {
      const rows = [first, ...rest.map((each) => ({ ...each }))];
      expect(await valuesIn(await store([keyval(Frame.from(rows))], format), format)).toEqual(rows);
    };
    await fc.assert(fc.property(fc.array(row, { maxLength: 8 }), roundTrips), { seed: 1, numRuns: 30 });
  });

  test('takes many rows, in batches whose columns come in any order', async () => {
    const n = Float64Array.from({ length: 70_000 }, (_, row) => row / 4);
    const batches = [
      keyval('a', Frame.from({ n, m: n })),
      keyval('b', Frame.from({ m: [1], n: [2] })),
      keyval('c', Frame.from({ n: [3] })),
    ];
    const frame = await readFrame(await store(batches, format), { inputFormat: format });
    expect([frame.numRows, frame.col('n').sum()]).toEqual([70_002, (69_999 * 70_000) / 8 + 5]);
    expect(frame.tail(2).toObjects()).toEqual([
      { key: 'b', n: 2, m: 1 },
      { key: 'c', n: 3, m: null },
    ]);
  });
});

describe('csv', () => {
  test('keeps text that a spreadsheet would run as text, and leaves negative numbers alone', () => {
    const frame = Frame.from({ '+note': ['=SUM(A1)', '@x', '-2+3', 'plain'], v: [-1, 2, null, 4] });
    expect(frame.toCSV()).toBe(`"'+note",v\n"'=SUM(A1)",-1\n"'@x",2\n"'-2+3",\nplain,4\n`);
  });

  test('writes the header of a frame with no rows, and nested values as JSON', () => {
    expect(Frame.from({ a: [], b: [] }).toCSV({ separator: ';' })).toBe('a;b\n');
    expect(Frame.from({ a: [[1, 2], Float64Array.of(3)] }).toCSV({ header: false })).toBe('"[1,2]"\n"[3]"\n');
  });

  test('refuses a column that comes after the header is written', async () => {
    const batches = [keyval(Frame.from({ a: new Float64Array(200_000) })), keyval(Frame.from({ b: [1] }))];
    await expect(store(batches, csv())).rejects.toThrow(/Column 'b' first appears after/);
  });

  test("reads and writes Pig's and Hive's tables", async () => {
    const rows = [
      { name: '"a", b', v: 1 },
      { name: null, v: null },
      { name: 'c', v: null },
    ];
    expect(await written([keyval(Frame.from(rows))], pigHive())).toBe('"a", b\x011\n\\N\x01\\N\nc\x01\\N\n');
    expect(
      await valuesIn(writeFile('000000_0', '"a", b\x011\n\\N\x01\\N\nc\n'), pigHive({ names: ['name', 'v'] })),
    ).toEqual(rows);
    await expect(store([keyval(['a\nb'])], pigHive())).rejects.toThrow(/no quotes/);
  });
});

test('text writes lines, after their keys', async () => {
  expect(await written([keyval(['a', '', 'b c']), keyval('k', [1, 2.5]), keyval('k', { x: 1 })], text())).toBe(
    'a\n\nb c\nk\t1\nk\t2.5\nk\t{"x":1}\n',
  );
  await expect(store([keyval(['a\nb'])], text())).rejects.toThrow(/line break/);
});

test("jsonl writes rmr2's keys and values, which read back", async () => {
  const batch = keyval([{ id: 1 }, { id: 2 }], [[1, 2], 'x']);
  expect((await load(await store([batch], jsonl({ keyValue: true })))).pairs).toEqual(batch.pairs());
});

test.each([csv(), jsonl(), parquet()])('$name keeps microseconds', async (format) => {
  const at = Column.of({ type: 'time', values: Float64Array.of(1.7e12 + 0.123) });
  const frame = await readFrame(await store([keyval(Frame.from({ at }))], format));
  expect(frame.col('at').numbers()).toEqual(at.numbers());
});

test('parquet keeps nested values and the columns of no rows, and refuses a damaged file', async () => {
  const rows = [{ v: { a: [1, null] } }, { v: 'text' }, { v: null }];
  const path = await store([keyval(Frame.from(rows))], parquet());
  expect(await valuesIn(path)).toEqual(rows);
  expect((await readFrame(await store([keyval(Frame.from({ a: ['x'] }).head(0))], parquet()))).dtypes).toEqual({
    a: 'text',
  });
  await expect(load(writeFile('cut.parquet', readFileSync(path).subarray(0, 40)))).rejects.toThrow(
    /cut\.parquet cannot be read as Parquet/,
  );
});

describe('Frame.write', () => {
  const frame = Frame.from({ id: ['a', 'b'], v: [1.5, null] });

  test.each(['a.csv', 'a.tsv', 'a.csv.gz', 'a.jsonl', 'a.parquet', 'a.arrow', 'result'])(
    'saves %s by its name',
    async (name) => {
      const path = join(scratchFolder(), name);
      await frame.write(path);
      expect((await readFrame(path)).toObjects()).toEqual(frame.toObjects());
    },
  );

  test('replaces a file only when told to, and leaves it whole after a failure', async () => {
    const path = writeFile('a.csv.gz', 'old');
    await expect(frame.write(path)).rejects.toThrow(/overwrite/);
    await expect(Frame.from({ a: ['x\ny'] }).write(path, { overwrite: true, outputFormat: text() })).rejects.toThrow(
      /line break/,
    );
    expect([readFileSync(path, 'utf8'), readdirSync(join(path, '..'))]).toEqual(['old', ['a.csv.gz']]);
    await frame.write(path, { overwrite: true });
    expect(gunzipSync(readFileSync(path)).toString()).toBe('id,v\na,1.5\nb,\n');
  });
});

describe('custom formats', () => {
  test('travel to the tasks with their variables', async () => {
    const sign = '=';
    const inputFormat = makeInputFormat((lines) =>
      keyval(
        lines.map((line) => line.split(sign)[0]),
        lines.map((line) => Number(line.split(sign)[1])),
      ),
    );
    const outputFormat = makeOutputFormat((keys, values) => keys.map((key, at) => `${values[at]}${sign}${key}`), {
      extension: '.ini',
    });
    const output = join(scratchFolder(), 'out');
    const total = (key, values) =>
      keyval(
        key,
        values.reduce((a, b) => a + b),
      );
    await mapreduce(writeFile('in', 'a=1\nb=2\na=3\n'), null, total, {
      inputFormat,
      outputFormat,
      output,
      reducers: 1,
      splitSize: 4,
    });
    expect(readFileSync(join(output, 'part-00000.ini'), 'utf8')).toBe('4=a\n2=b\n');
  });

  test('read binary records at any split size, or whole files', async () => {
    const values = Array.from({ length: 50 }, (_, at) => at / 2);
    const output = join(scratchFolder(), 'doubles');
    await toDfs(values, { output, outputFormat: makeOutputFormat((_, numbers) => numbers) });
    const parse = (bytes) => Array.from({ length: bytes.length / 8 }, (_, at) => bytes.readDoubleLE(8 * at));
    expect(await valuesIn(output, makeInputFormat(parse, { mode: 'binary', recordSize: 8 }), 13)).toEqual(values);
    expect([...(await fromDfs(output, { inputFormat: makeInputFormat(parse, { mode: 'binary' }) })).values]).toEqual(
      values,
    );
    expect(
      (await load(writeFile('cut', Buffer.alloc(11)), makeInputFormat(parse, { mode: 'binary', recordSize: 8 })))
        .examples,
    ).toEqual([expect.stringContaining('3 bytes')]);
  });
});
