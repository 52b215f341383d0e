import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { fromDfs, jsonl, keyval, mapreduce, readFrame } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { hasSharedData, sharedData, writeFile, writeFiles } from '../support/files';
import { load, valuesIn } from './support';

const RUNS = Number(process.env.TSMR_FUZZ_RUNS ?? 80);
const fileOf = (lines) =>
  writeFile(
    'log.jsonl',
    `${lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n')}\n`,
  );
const rowsIn = (lines, options = {}) => valuesIn(fileOf(lines), jsonl(options));
const filler = (line) => Array(3000).fill(line);

describe('against JSON.parse', () => {
  const finite = fc
    .double({ noNaN: true, noDefaultInfinity: true })
    .filter((value) => value !== 0 && Math.abs(value) < 2 ** 53);
  const maybe = (value) => fc.option(value);
  const record = fc.record(
    {
      level: maybe(fc.oneof(finite, fc.integer())),
      'a "long" key that is longer than any gap the scanner remembers: é': maybe(fc.boolean()),
      label: maybe(fc.string({ unit: 'binary' })),
      list: maybe(fc.array(fc.oneof(fc.integer(), fc.string(), fc.record({ x: fc.array(fc.boolean()) })))),
      gps: maybe(fc.record({ lat: finite, fix: fc.record({ sats: fc.nat() }, { requiredKeys: [] }) })),
    },
    { requiredKeys: ['level'] },
  );
  const flatten = (object, prefix = '') =>
    Object.entries(object).flatMap(([key, value]) =>
      value?.constructor === Array || typeof value !== 'object'
        ? [[prefix + key, value]]
        : flatten(value ?? {}, `${prefix}${key}.`),
    );
  const present = (row) => Object.fromEntries(flatten(row));

  test('any records, spacing, line ends and split size give the same values', async () => {
    const line = fc
      .tuple(record, fc.boolean())
      .map(([value, isSpaced]) => JSON.stringify(value, null, isSpaced ? ' ' : '').replaceAll('\n', '\t'));
    const agrees = async (lines, end, splitSize) => {
      const rows = await valuesIn(writeFile('log.jsonl', lines.join(end)), jsonl(), splitSize);
      expect(rows.map(present)).toEqual(lines.map((each) => present(JSON.parse(each))));
    };
    const ends = fc.constantFrom('\n', '\r\n', '\r', '\n \n');
    await fc.assert(fc.property(fc.array(line, { maxLength: 12 }), ends, fc.integer({ min: 100, max: 3000 }), agrees), {
      seed: 1,
      numRuns: RUNS,
    });
  });

  test('short numbers of every shape', async () => {
    const number = fc.stringMatching(/^-?(0|[1-9]\d{0,8})(\.\d{1,8})?(e-?\d)?$/);
    const numbers = ['0.5', ...(await fc.sample(number, { seed: 1, numRuns: 5000 }))];
    const rows = await valuesIn(writeFile('a.jsonl', numbers.map((text) => `{"v":${text}}\n`).join('')));
    expect(rows.map(({ v }) => v)).toEqual(numbers.map(Number));
  });

  test('a damaged line is refused exactly when JSON.parse refuses it', async () => {
    const sound = '{"a": [1.5e3, {"b":"x\\n\\u00e9"}, -0, true], "c":{"d":null,"e":-12.25,"f":"text"},"g":false}';
    const edit = fc.tuple(fc.nat(sound.length - 1), fc.nat(2), fc.constantFrom('', ...'{}[]",:\\ 0.e-+tu\t\0'));
    const parses = (line) => {
      try {
        return JSON.parse(line) !== undefined;
      } catch {
        return false;
      }
    };
    const agrees = async (edits) => {
      const lines = edits.flatMap(([at, cut, put]) => [sound, sound.slice(0, at) + put + sound.slice(at + cut)]);
      const { skipped, pairs } = await load(fileOf(lines), jsonl({ onBadRow: 'skip', types: 'text' }));
      expect([pairs.length, skipped]).toEqual([
        lines.filter(parses).length,
        lines.filter((line) => !parses(line)).length,
      ]);
    };
    await fc.assert(fc.property(fc.array(edit, { minLength: 20, maxLength: 40 }), agrees), {
      seed: 2,
      numRuns: RUNS,
    });
  });
});

describe('types hold for the whole input', () => {
  test('a field that starts late is in every chunk', async () => {
    const { chunks, pairs } = await load(
      fileOf([...filler({ v: 1, site: null }), { v: 2, site: 'x', ok: true }]),
      jsonl(),
      5000,
    );
    expect(new Set(chunks.map(({ values }) => JSON.stringify(values.dtypes)))).toEqual(
      new Set(['{"v":"number","site":"text","ok":"boolean"}']),
    );
    expect(pairs.at(-1)[1]).toEqual({ v: 2, site: 'x', ok: true });
  });

  test('new fields in every piece cost only a few new starts', async () => {
    const { revisions, chunks } = await load(
      fileOf(Array.from({ length: 20 }, (_, at) => filler({ [`k${at}`]: at })).flat()),
      jsonl(),
      20_000,
    );
    expect([revisions.length, chunks[0].values.columns.length]).toEqual([3, 20]);
  });

  test('long integers, ids and quoted digits stay as spelled', async () => {
    const rows = await rowsIn([
      ...filler({ n: 1, id: 7, zip: '007', all: [1] }),
      '{"n":9007199254740993,"id":"a3","zip":"7","all":[12345678901234567891]}',
    ]);
    expect([rows[0], rows.at(-1)]).toEqual([
      { n: '1', id: '7', zip: '007', all: [1] },
      { n: '9007199254740993', id: 'a3', zip: '7', all: ['12345678901234567891'] },
    ]);
  });

  test('text among numbers is an error with its place, unless it is a marker or skipped', async () => {
    const lines = [...filler({ v: 1 }), { v: 'N/A' }, '{"v":NaN}', { v: '2.5' }, '{"v":-Infinity}', { v: 'ERR' }];
    await expect(readFrame(fileOf(lines))).rejects.toThrow(
      /log\.jsonl, line 3005, column 'v': 'ERR' is not a number.*`missing`/,
    );
    expect((await rowsIn(lines, { missing: ['ERR'] })).slice(-5).map(({ v }) => v)).toEqual([
      null,
      null,
      2.5,
      -Infinity,
      null,
    ]);
    expect((await load(fileOf(lines), jsonl({ onBadRow: 'skip' }))).skipped).toBe(1);
  });

  test('readings in quotes are numbers, but codes and versions are not', async () => {
    const { pairs, notes } = await load(fileOf([{ temp: '21.50', zip: '1234', firmware: '1.10' }]));
    expect(pairs[0][1]).toEqual({ temp: 21.5, zip: '1234', firmware: '1.10' });
    expect(notes).toEqual([expect.stringMatching(/'temp'.* as numbers/), expect.stringMatching(/'zip'.* as text/)]);
  });

  test('other mixtures keep their values', async () => {
    expect((await rowsIn([...filler({ v: true }), { v: [1] }, { v: 'a' }])).slice(-3)).toEqual([
      { v: true },
      { v: [1] },
      { v: 'a' },
    ]);
    expect(await rowsIn(['1', '"a"', 'null'])).toEqual([1, 'a', null]);
  });

  test('times', async () => {
    const [row] = await rowsIn([{ at: '2024-03-01T12:00:00+01:00', local: '2024-07-01 12:00', ts: 1709290800 }], {
      timeZone: 'Europe/Berlin',
    });
    expect(row).toEqual({
      at: new Date('2024-03-01T11:00Z'),
      local: new Date('2024-07-01T10:00Z'),
      ts: new Date('2024-03-01T11:00Z'),
    });
    expect((await rowsIn([...filler({ day: '01/02/2024' }), { day: '13/02/2024' }]))[0].day).toEqual(
      new Date('2024-02-01'),
    );
    const { pairs, notes } = await load(fileOf([{ day: '01/02/2024' }]));
    expect([pairs[0][1], notes.join()]).toEqual([{ day: '01/02/2024' }, expect.stringContaining('timeFormat')]);
  });

  test('a dotted key and a nested one are two columns, and two spellings of a key are one', async () => {
    expect(await rowsIn([{ 'a.b': 1, a: { b: 2 } }, '{"\\u0061":{"b":3}}'])).toEqual([
      { 'a.b': 1, 'a.b_2': 2 },
      { 'a.b': null, 'a.b_2': 3 },
    ]);
  });
});

describe('explode', () => {
  test('gives a row for each item, and keeps a line with none', async () => {
    const lines = [
      { id: 'a', m: { r: [{ t: 1 }, { t: 2, v: [5] }, { t: 3 }] }, rssi: -7 },
      { id: 'b', m: { r: [] } },
      { id: 'c', m: { r: { t: 4 } } },
    ];
    expect((await rowsIn([...lines, ...lines], { explode: 'm.r' })).slice(5)).toEqual([
      { id: 'a', rssi: -7, 'm.r.t': 1, 'm.r.v': null },
      { id: 'a', rssi: -7, 'm.r.t': 2, 'm.r.v': [5] },
      { id: 'a', rssi: -7, 'm.r.t': 3, 'm.r.v': null },
      { id: 'b', rssi: null, 'm.r.t': null, 'm.r.v': null },
      { id: 'c', rssi: null, 'm.r.t': 4, 'm.r.v': null },
    ]);
  });

  test('reads several arrays side by side, however long', async () => {
    const x = Array.from({ length: 100_000 }, (_, at) => at);
    const rows = await rowsIn([{ x, y: x, id: 1 }], { explode: ['x', 'y'] });
    expect([rows.length, rows.at(-1)]).toEqual([100_000, { x: 99_999, y: 99_999, id: 1 }]);
    await expect(
      rowsIn(
        [
          { x: [1], y: [1, 2] },
          { x: [1], y: [1] },
        ],
        { explode: ['x', 'y'] },
      ),
    ).rejects.toThrow(/line 1: .* differ in length/);
  });

  test('names the nearest field for one that is not there', async () => {
    await expect(rowsIn([{ readings: [1] }], { explode: 'reading' })).rejects.toThrow(/Did you mean 'readings'/);
  });

  test('is implied for a file that is one array of records', async () => {
    expect(await valuesIn(writeFile('all.json', '[{"a":1},{"a":2}]'))).toEqual([{ a: 1 }, { a: 2 }]);
  });
});

describe('bad lines', () => {
  test('are errors with their place, or are counted', async () => {
    const path = fileOf([{ a: 1 }, '{"ghost": 1, "a": oops}', { a: 3 }]);
    await expect(load(path)).rejects.toThrow(/log\.jsonl, line 2: .* is not valid JSON.*onBadRow/);
    const { pairs, examples } = await load(path, jsonl({ onBadRow: 'skip' }));
    expect([pairs.map(([, row]) => row), examples]).toEqual([
      [{ a: 1 }, { a: 3 }],
      [expect.stringContaining('line 2')],
    ]);
  });

  test.each(['{"a": 2', '{"a": {"b": 2}', '{"a": "tex', '{"a\0\0\0', '\0\0'])(
    'a last line cut off as %j is dropped with a note',
    async (rest) => {
      const { pairs, notes } = await load(writeFile('log.jsonl', `{"a": 1}\n${rest}`));
      expect([pairs, notes]).toEqual([[[null, { a: 1 }]], [expect.stringContaining('cut off')]]);
    },
  );

  test('indented JSON is told how to become lines', async () => {
    await expect(load(writeFile('a.json', JSON.stringify([{ a: 1 }], null, 2)))).rejects.toThrow(/line 1: .*jq -c/);
  });

  test.each([
    [`${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}`, /nested more than 100 deep/],
    [`{"a":${'['.repeat(500_000)}`, /nested more than 100 deep/],
    [`{${Array.from({ length: 70_000 }, (_, at) => `"k${at}":1`)}}`, /65,000 different keys/],
  ])('limits are refused (%#)', async (line, message) => {
    await expect(rowsIn([line], { onBadRow: 'skip' })).rejects.toThrow(message);
  });
});

test('gzip, byte-order marks, UTF-16 and Windows-1252 read alike, by name', async () => {
  const text = '{"site": "Süd", "v": 1}\n';
  const folder = writeFiles({
    'a.jsonl.gz': gzipSync(text),
    'b.json': `\ufeff${text}\ufeff{"v": 1, "site": "Süd"}`,
    'c.log': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'd.ndjson': Buffer.from(text, 'latin1'),
    'e.jsonl': '',
  });
  expect(await valuesIn(folder)).toEqual(Array(5).fill({ site: 'Süd', v: 1 }));
});

test("rmr2's keys and values", async () => {
  // The case json-read, as rmr2 3.3.1 returned it.
  const { pairs } = await load(writeFile('part-00000', '["a"]\t[1]\n["b"]\t[2,3]\n'));
  expect(pairs).toEqual([
    ['a', 1],
    ['b', 2],
    ['b', 3],
  ]);
});

test('a job sees a late field, on workers too', async () => {
  const path = fileOf([...filler({ id: 'a', v: 1 }), { id: 'b', v: 2, late: 5 }]);
  const out = await mapreduce(
    path,
    (_, log) => keyval(log.col('id'), log.columns.length),
    (id, widths) => keyval(id, Math.min(...widths)),
    { splitSize: 10_000 },
  );
  expect((await fromDfs(out)).pairs()).toEqual([
    ['a', 3],
    ['b', 3],
  ]);
});

test.skipIf(!hasSharedData)('rtl433.jsonl is what JSON.parse makes of it', async () => {
  const path = sharedData('real/rtl433.jsonl');
  const records = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const blank = Object.fromEntries(records.flatMap(Object.keys).map((name) => [name, null]));
  const expected = records.map((record) => ({ ...blank, ...record, time: new Date(`${record.time}Z`) }));
  expect((await readFrame(path)).toObjects()).toEqual(expected);
});
