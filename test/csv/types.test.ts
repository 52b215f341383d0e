import { csv, fromDfs, keyval, mapreduce } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { csvReader } from '#dist/src/formats/csv/reader';
import { expandInput } from '#dist/src/storage/expand';
import { writeFile } from '../support/files';
import { quietContext, readColumns, readText } from './support';

const LATE = 40_000;
const late = (name, usual, ...last) =>
  `k,${name}\n${`1,${usual}\n`.repeat(LATE)}${last.map((cell) => `2,${cell}\n`).join('')}`;

describe.each([1e9, 50_000])('a type holds for the whole input, at a split size of %d', (splitSize) => {
  test.each([
    ['v', '7', '007', ['7', '007']],
    ['v', '7', '9007199254740993', ['7', '9007199254740993']],
    ['v', '7', '2.5', [7, 2.5]],
    ['device_id', '7', 'A7', ['7', 'A7']],
    ['v', 'true', 'maybe', ['true', 'maybe']],
    ['v', 'TRUE', 'NA', [true, null]],
    ['v', '', '4', [null, 4]],
    ['v', '', 'Logged', [null, 'Logged']],
    ['v', 'NA', 'false', [null, false]],
    ['v', '-', '4', [null, 4]],
    ['v', 'none', 'none', ['none', 'none']],
    ['v', '', '2024-01-15', [null, '2024-01-15T00:00:00.000Z']],
    ['v', '01/02/2024', '01/13/2024', ['2024-01-02T00:00:00.000Z', '2024-01-13T00:00:00.000Z']],
    ['v', '01/02/2024', '13/02/2024', ['2024-02-01T00:00:00.000Z', '2024-02-13T00:00:00.000Z']],
  ])('%s: %j, and at last %j', async (name, usual, last, expected) => {
    const values = (await readColumns(late(name, usual, last), {}, { splitSize }))[name];
    expect([values.length, values[0], values.at(-1)]).toEqual([LATE + 1, ...expected]);
  });

  test('text among numbers is an error with its place', async () => {
    await expect(readText(late('v', '1', 'ERR', '007'), {}, { splitSize })).rejects.toThrow(
      `line ${LATE + 2}, column 'v'`,
    );
    await expect(readText(late('v', '', '1', '2', 'ERR'), {}, { splitSize })).rejects.toThrow(
      `line ${LATE + 4}, column 'v'`,
    );
  });

  test('skipped rows are counted and shown, and leave every column', async () => {
    const path = writeFile('a.csv', late('v', '1', 'ERR', '1,2', '"open', '5', '"x', '"6"'));
    const options = { splitSize, inputFormat: csv({ onBadRow: 'skip' }) };
    const out = await mapreduce(
      path,
      (_, log) => keyval(log.col('k'), 1),
      (k, ones) => keyval(k, ones.length),
      options,
    );
    expect((await fromDfs(out)).pairs()).toEqual([
      [1, LATE],
      [2, 2],
    ]);
    expect(out.notes.join()).toMatch(new RegExp(`4 bad rows.\\s+\\S+ line ${LATE + 2}, column 'v': 'ERR'`));
  });

  test('two late surprises give one result, whichever a task meets first', async () => {
    const epochs = Array.from({ length: 300 }, (_, at) => `,${1.7e9 + at}`);
    const last = [...epochs, ',007', ...Array(20_000).fill(','), 'word,'];
    const frame = await readText(late('a,ts', ',', ...last), { onBadRow: 'skip' }, { splitSize });
    expect([frame.col('a').type, frame.col('ts').type]).toEqual(['text', 'time']);
  });

  test('an ambiguous date is refused only in a row that is not skipped, and a bad time is skipped beside it', async () => {
    const log = (...last) => late('a,b', '2024-01-05,1', ...last);
    const read = (text) => readColumns(text, { onBadRow: 'skip' }, { splitSize });
    const { a } = await read(log('01/02/2024,ERR', 'ERR,1', '2024-01-06,1'));
    expect(a.slice(LATE)).toEqual(['2024-01-06T00:00:00.000Z']);
    await expect(read(log('01/02/2024,1'))).rejects.toThrow(/'01\/02\/2024'.*`timeFormat`/);
  });
});

test('a quote that is never closed is reported where it opens', async () => {
  await expect(readText('a,b / 1,"x / 2,y / 3,z / ')).rejects.toThrow(/line 2: a quoted field.*`quote: null`/);
  await expect(readText('a,b / 1,"x / 2,"y" / 3,z / ')).rejects.toThrow(/line 2: a quoted field/);
});

test('a short row names the first column that it lacks', async () => {
  await expect(readText('a,b,c / 1,2,3 / 4,5 / 6,7,8')).rejects.toThrow(
    /line 3, column 'c': the row has 2 fields instead of 3/,
  );
});

test('markers match numbers by value, in all columns or in some', async () => {
  const text = 'a;b;c / -200;-200,0;off / 1,5;ERR;ERR / 2;3;on';
  expect(await readColumns(text, { missing: [-200, 'ERR'] })).toEqual({
    a: [null, 1.5, 2],
    b: [null, null, 3],
    c: ['off', null, 'on'],
  });
  expect(await readColumns(text, { missing: { b: ['-200', 'ERR'] } })).toEqual({
    a: [-200, 1.5, 2],
    b: [null, null, 3],
    c: ['off', 'ERR', 'on'],
  });
  await expect(readText(text, { missing: { bb: 1 } })).rejects.toThrow(/Did you mean 'b'/);
});

test('text stays text', async () => {
  const { v } = await readColumns('k,v / 1,x / 1,NA / 1,"NA" / 1, / 1,"" / 1," y " / 1,None / 1,"\'=1+1" / 1,\'=2');
  expect(v).toEqual(['x', null, 'NA', null, '', ' y ', 'None', '=1+1', "'=2"]);
  expect((await readColumns('id,v / 1.1,1 / 1.10,2')).id).toEqual(['1.1', '1.10']);
  expect((await readColumns('ip,v / 192.168.100.200,1')).ip).toEqual(['192.168.100.200']);
  expect((await readColumns('firmware,v / 1.2.30,1 / 1.2.31,2')).firmware).toEqual(['1.2.30', '1.2.31']);
});

test('declared types overrule', async () => {
  const types = { a: 'number', b: 'text', c: 'boolean', d: 'time' };
  expect(await readColumns('a,b,c,d / 007,1.50,1,1700000000000000001', { types })).toEqual({
    a: [7],
    b: ['1.50'],
    c: [true],
    d: ['2023-11-14T22:13:20.000Z'],
  });
});

async function chunksOf(content, use) {
  const files = await expandInput(writeFile('a.csv', content));
  const { pieces, shared } = await csvReader.plan({ files, options: {}, splitSize: 1e9, revisions: [] });
  const results = [];
  for await (const chunk of csvReader.read(pieces[0], shared, quietContext)) results.push(use(chunk.values));
  return results;
}

test('a dictionary lasts for a piece if it is small, and is bounded if it is not', async () => {
  const rows = Array.from({ length: 300_000 }, (_, row) => `d${row % 500},a rather long name ${row}\n`);
  const chunks = await chunksOf(`few,many\n${rows.join('')}`, (frame) => [
    frame.col('few').data,
    frame.col('many').data,
  ]);
  expect(new Set(chunks.map(([few]) => few.dictionary)).size).toBe(1);
  expect(Math.max(...chunks.map(([, many]) => many.dictionary.length))).toBeLessThan(200_000);
  const joined = chunks.flatMap(([few, many]) =>
    Array.from(few.values, (code, row) => `${few.dictionary.at(code)},${many.dictionary.at(many.values[row])}\n`),
  );
  expect(joined.join('') === rows.join('')).toBe(true);
});

test('a column that is first touched after its chunk has gone is an error, not other rows', async () => {
  const [frame] = await chunksOf('a,b\n1,2\n', (frame) => frame);
  expect(() => frame.col('a').toArray()).toThrow(/first used after/);
});
