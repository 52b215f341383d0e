import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { csv, readFrame } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { columnsOf, lines, readColumns, readText } from './support';

const CLEAN = { dev: ['a', 'b', 'c'], t: [1.5, 2, -3.25], n: [10, 20, 30] };
const ROWS = 'a,1.5,10 / b,2,20 / c,-3.25,30';
const TABLE = lines(`dev,t,n / ${ROWS} / `);

test.each(
  Object.entries({
    semicolons: TABLE.replaceAll(',', ';'),
    'decimal commas': TABLE.replaceAll(',', ';').replaceAll('.', ','),
    'decimal commas and tabs': TABLE.replaceAll(',', '\t').replaceAll('.', ','),
    'quoted decimal commas': TABLE.replace(/(-?\d)\.(\d+)/g, '"$1,$2"'),
    pipes: TABLE.replaceAll(',', ' | '),
    spaces: TABLE.replaceAll(',', ' '),
    'aligned columns': '  dev      t\t n /     a    1.5  10  /   "b"      2  20 /     c  -3.25  30',
    CRLF: TABLE.replaceAll('\n', '\r\n'),
    CR: TABLE.replaceAll('\n', '\r'),
    'doubled CR': TABLE.replaceAll('\n', '\r\r\n'),
    'all quoted': TABLE.replace(/[^,\n]+/g, '"$&"'),
    'spaces before quotes': TABLE.replace(/[^,\n]+/g, ' "$&"'),
    'trailing separators': TABLE.replaceAll('\n', ',,\n'),
    'trailing separators in the rows alone': `dev,t,n / ${ROWS.replaceAll(' / ', ', / ')},`,
    'a trailing separator in the header alone': `dev,t,n, / ${ROWS}`,
    'empty rows': `dev,t,n /  / a,1.5,10 / ,, /    / b,2,20 / c,-3.25,30 / ,, /  / `,
    'a title filled up with separators': `Export 1,, / ,, / ${TABLE}`,
    'export details': `Logger,X200 / Serial,12345 / Date,2024-01-15 /  / ${TABLE}`,
    comments: `# made by x, y, z / # more / dev,t,n / a,1.5,10 / # restart / b,2,20 / c,-3.25,30`,
    'a header in a comment': `# run 4 / # dev,t,n / ${ROWS}`,
    'a separator line': `sep=; / ${TABLE.replaceAll(',', ';')}`,
    units: `dev,t,n / ,°C,rpm / ${ROWS}`,
    'group names': `,sensors, / ${TABLE}`,
    'joined files': `Run 1 / dev,t,n / ,°C,rpm / a,1.5,10 / Run 22 / dev,t,n / ,°C,rpm / b,2,20 / \ufeffdev,t,n / c,-3.25,30`,
    'a line cut off': `${TABLE}d,4`,
    'a number cut off': `${TABLE}d,4,1e`,
    'a quote cut off': `${TABLE}"d`,
    'zeros after a power loss': `${TABLE}${'\0'.repeat(500)}`,
    'zeros before the logger went on': TABLE.replace('b,', '\0\0\0\n\0\0b,'),
    'details as wide as the table': `Site,Rome,IT / Serial,1,2 /  / ${TABLE}`,
    gzip: gzipSync(TABLE),
    'UTF-16': iconv.encode(TABLE, 'utf-16le', { addBOM: true }),
    'big-endian UTF-16': iconv.encode(TABLE, 'utf-16be', { addBOM: true }),
  }),
)('%s read like the clean file', async (_, content) => {
  expect(await readColumns(content)).toEqual(CLEAN);
  expect(await readColumns(content, {}, { splitSize: 7, workers: 1 })).toEqual(CLEAN);
});

describe('headers', () => {
  test.each([
    ['1,2 / 3,4', { V1: [1, 3], V2: [2, 4] }],
    ['1,5;2,5 / 3,5;4,5', { V1: [1.5, 3.5], V2: [2.5, 4.5] }],
    ['a,1 / b,2', { V1: ['a', 'b'], V2: [1, 2] }],
    ['5 / 6', { V1: [5, 6] }],
    ['v, v ,,v_2 / 1,2,3,4', { v: [1], v_3: [2], V3: [3], v_2: [4] }],
    ['"x","y" / "1",5,6 / "2",7,8', { V1: [1, 2], x: [5, 7], y: [6, 8] }],
    ['"x" "y" / "1" 5 6 / "2" 7 8', { V1: [1, 2], x: [5, 7], y: [6, 8] }],
    ['time,400,410 / 0,5,6 / 1,7,8', { time: [0, 1], 400: [5, 7], 410: [6, 8] }],
    ['device,1,2 / a,5,6 / b,7,8', { device: ['a', 'b'], 1: [5, 7], 2: [6, 8] }],
    ['name,city / Ann,New York / Bob,Rome', { name: ['Ann', 'Bob'], city: ['New York', 'Rome'] }],
    ['full name / Ann Lee / Bob Ray', { 'full name': ['Ann Lee', 'Bob Ray'] }],
    ['message / error 5 / error 6', { message: ['error 5', 'error 6'] }],
    ['k,note / 1,a;b;c / 2,d;e;f', { k: [1, 2], note: ['a;b;c', 'd;e;f'] }],
    ['a,b', { a: [], b: [] }],
    ['#', { '#': [] }],
    ['a,b / 1, / 2,', { a: [1, 2], b: [null, null] }],
    ['a,b / ,x / 2,y', { a: [null, 2], b: ['x', 'y'] }],
    ['a,b / x,y / 2,3 / z,w / v,u', { a: ['x', '2', 'z', 'v'], b: ['y', '3', 'w', 'u'] }],
    ['__proto__,constructor / 1,2', JSON.parse('{"__proto__":[1],"constructor":[2]}')],
    ['', {}],
  ])('%j', async (content, expected) => {
    expect(await readColumns(content)).toEqual(expected);
  });

  test('options overrule what is found', async () => {
    expect(await readColumns('1,2 / 3,4', { header: true })).toEqual({ 1: [3], 2: [4] });
    expect(await readColumns('a,b / 3,4', { names: ['x', 'y'] })).toEqual({ x: [3], y: [4] });
    expect(await readColumns('a,b / c,d', { names: ['x', 'y'] })).toEqual({ x: ['a', 'c'], y: ['b', 'd'] });
    expect(await readColumns('k,9 / a,b / c,4', { skipLines: 1 })).toEqual({ a: ['c'], b: [4] });
    expect(await readColumns('a:b / "x:2', { separator: ':', quote: null })).toEqual({ a: ['"x'], b: [2] });
    expect(await readColumns('a,b / 1,2 / 3 / 4,5', { padShortRows: true })).toEqual({ a: [1, 3, 4], b: [2, null, 5] });
    await expect(readText('1,2,3', { names: ['x', 'y'] })).rejects.toThrow(/`names` has 2 names.*3 columns/);
  });

  test('a bad first row is not taken for units or a title', async () => {
    await expect(readText('dev,v / a,oops / b,1 / c,2')).rejects.toThrow(/line 2, column 'v'/);
    await expect(readText('a,b / 1,ERR / 2,3 / 4,5')).rejects.toThrow(/line 2, column 'b'/);
    await expect(readText('a,b / 1,5,2,5 / 3,5,4,5')).rejects.toThrow(/line 2: the row has 4 fields instead of 2/);
    await expect(readText('2,3 / 1,2,3 / 4,5,6 / ')).rejects.toThrow(/line 1/);
  });

  test('an unnamed column that fills up late is kept', async () => {
    const { V2 } = await readColumns(`a,\n${'1,\n'.repeat(30_000)}2,7\n`);
    expect([V2.length, V2.at(-1)]).toEqual([30_001, 7]);
  });
});

describe('encodings', () => {
  test('Windows-1252 is read wherever it first shows', async () => {
    const { 'T °C': t, who } = await readColumns(
      iconv.encode(`T °C,who\n${'1,a\n'.repeat(20_000)}2,Jürgen €\n`, 'windows-1252'),
    );
    expect([t.at(-1), who.at(-1)]).toEqual([2, 'Jürgen €']);
  });

  test('others are named', async () => {
    expect(await readColumns(iconv.encode('名|v\nポンプ|1', 'shift_jis'), { encoding: 'shift_jis' })).toEqual({
      名: ['ポンプ'],
      v: [1],
    });
    await expect(readText(iconv.encode(TABLE, 'utf-16le'))).rejects.toThrow(/`encoding` to 'utf-16le'/);
  });
});

test('a wide table is found below many export details', async () => {
  const row = (cell) => `${Array.from({ length: 2000 }, (_, field) => cell(field)).join(';')}\n`;
  const details = Array.from({ length: 30 }, (_, line) => `setting ${line};${line}\n`).join('');
  const frame = await readText(
    details + row((field) => `channel number ${field}`) + row((field) => `${field},25`).repeat(80),
  );
  expect([frame.numRows, frame.columns.length, frame.col('channel number 1999').get(79)]).toEqual([80, 2000, 1999.25]);
});

test('files are matched by name, each in its own dialect', async () => {
  const files = {
    '1.csv': 'a,b\n1,2\n',
    '2.csv': 'c;b;a\nx;3,5;4\n',
    '3.csv': '',
    '4.csv': 'a,b\n',
    '5.csv': 'c;b;a\ny;1.125;6\n',
  };
  const frame = await readFrame(writeFiles(files), { inputFormat: csv() });
  expect(columnsOf(frame)).toEqual({ a: [1, 4, 6], b: [2, 3.5, 1.125], c: [null, 'x', 'y'] });
  expect(frame.notes.join()).toMatch(/3\.csv is empty.*lack the columns 'c'/);
});

test('the later parts of a split file take the names of the first', async () => {
  const folder = writeFiles({ 'xaa.csv': 'a,b\n1,2\n', 'xab.csv': '3,4\n' });
  expect(columnsOf(await readFrame(folder))).toEqual({ a: [1, 3], b: [2, 4] });
});

test('limits are refused by name', async () => {
  await expect(readText(`${'a,'.repeat(100_001)}\n`)).rejects.toThrow(/limit of 100,000 columns/);
  await expect(readText(`a,b\n1,${'x'.repeat(34e6)}\n`)).rejects.toThrow(/line 2: .*limit of 32 MB/);
});

test.each([
  [{ seperator: ';' }, /Did you mean 'separator'/],
  [{ separator: '::' }, /`separator` must be one/],
  [{ types: { a: 'float' } }, /`types` must be one of/],
  [{ encoding: 'klingon' }, /`encoding`/],
  [{ timeZone: 'Mars/Olympus' }, /`timeZone`/],
  [{ timeFormat: 'european' }, /`timeFormat`/],
  [{ names: ['a', 'a'] }, /`names`/],
  [{ missing: [null] }, /`missing`/],
])('csv(%j) is refused', (options, message) => {
  expect(() => csv(options)).toThrow(message);
});

test('a header that is only a guess is noted', async () => {
  const text = `a,it's / b,#2 / c,5" pipe`;
  expect((await readText(text)).notes).toEqual([expect.stringMatching(/Took line 1 .* header.*`header: false`/)]);
  expect((await readText(`# made by x /  / ${text}`)).notes.join()).toMatch(/Took line 3 /);
  expect(await readColumns(text, { header: false })).toEqual({ V1: ['a', 'b', 'c'], V2: ["it's", '#2', '5" pipe'] });
  for (const frame of [await readText(text, { header: true }), await readText(TABLE)]) expect(frame.notes).toEqual([]);
});

test('remarks among numbers make a text column, unless they are rare', async () => {
  const frame = await readText('a,b / 1,2 / 2,pump was replaced / 3,4');
  expect(frame.col('b').toArray()).toEqual(['2', 'pump was replaced', '4']);
  expect(frame.notes.join()).toMatch(/'b' is read as text/);
  await expect(readText('a,b / 1,2 / 2,pump was replaced / 3,4 / 4,5')).rejects.toThrow(/line 3, column 'b'/);
});
