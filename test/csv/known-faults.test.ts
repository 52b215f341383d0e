// Faults that users have met in other readers, each with the right result.
import { csv, fromDfs, keyval, mapreduce } from 'tsmr';
import { expect, test } from 'vitest';
import { writeFile } from '../support/files';
import { lines, readColumns, readText } from './support';

test('the header costs no data, and map never sees it', async () => {
  const out = await mapreduce(writeFile('a.csv', lines('dev,v / a,1 / a,2')), (_, log) =>
    keyval(log.col('dev'), log.col('v')),
  );
  expect((await fromDfs(out)).pairs()).toEqual([
    ['a', 1],
    ['a', 2],
  ]);
});

test('stray punctuation swallows no rows', async () => {
  const expected = { V1: ['a', 'b', 'c'], V2: ["it's", '#2', '5" pipe'] };
  expect(await readColumns('a,it\'s / b,#2 / c,5" pipe', { header: false })).toEqual(expected);
  expect((await readColumns('k,v / a,5" pipe / b,6" pipe / c,"x,y"')).v).toEqual(['5" pipe', '6" pipe', 'x,y']);
});

test('a missing marker does not break a column', async () => {
  expect(await readColumns('v / 1 / NA / "NA" / 3')).toEqual({ v: [1, null, null, 3] });
  expect(await readColumns('v / 1 /  / "" / 3 /  / ')).toEqual({ v: [1, null, null, 3] });
});

test('the last newline is no row', async () => {
  expect(await readColumns('a,b / 1,2 / ')).toEqual({ a: [1], b: [2] });
});

test('a byte-order mark joins no name', async () => {
  expect((await readText('\ufefft,v / 1,2')).columns).toEqual(['t', 'v']);
});

test('ids stay as spelled', async () => {
  const ids = ['007', '7', '2021-01', '2021-02'];
  expect((await readColumns(`who,v\n${ids.map((id) => `${id},1\n`).join('')}`)).who).toEqual(ids);
});

test('quotes do not break at a buffer edge', async () => {
  for (const splitSize of [1e9, 4099]) {
    expect((await readColumns(`q\n${'""""\n'.repeat(100_000)}`, {}, { splitSize })).q).toEqual(
      Array(100_000).fill('"'),
    );
  }
});

test('guessing the format drops no rows', async () => {
  expect(await readColumns('name / p / q;r')).toEqual({ name: ['p', 'q;r'] });
});

test('a title line does not mislead, and is mentioned', async () => {
  const frame = await readText('Export 1 / a;b / 1;2 / 3;4');
  expect(frame.toObjects()).toEqual([
    { a: 1, b: 2 },
    { a: 3, b: 4 },
  ]);
  expect(frame.notes.join()).toContain("'Export 1'");
});

test.each([
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
])('dates are not guessed row by row: %i %i %i', async (...order) => {
  const text = `when\n${order.map((index) => ['01/02/2024', '13/02/2024', 'oops'][index]).join('\n')}`;
  await expect(readText(text)).rejects.toThrow(`line ${order.indexOf(2) + 2}, column 'when': 'oops'`);
  const frame = await readText(text, { onBadRow: 'skip' });
  expect(
    frame
      .col('when')
      .toArray()
      .map((date) => date.toISOString().slice(0, 10))
      .sort(),
  ).toEqual(['2024-02-01', '2024-02-13']);
  expect(frame.notes.join()).toContain('oops');
});

test('padding spoils no numbers', async () => {
  expect(await readColumns('a, b / 1, 2')).toEqual({ a: [1], b: [2] });
});

test('a message gives the file, line, column and option, even if the map swallows it', async () => {
  const place = /log\.csv, line 3, column 'b': 'ERR' is not a number.*`missing`.*onBadRow/;
  await expect(readText('a,b / 1,2 / 3,ERR')).rejects.toThrow(place);
  const path = writeFile('log.csv', lines('a,b / 1,2 / 3,ERR'));
  const swallow = (_, log) => {
    try {
      return keyval(log.col('b').toArray());
    } catch {
      return null;
    }
  };
  await expect(mapreduce(path, swallow, null, { inputFormat: csv() })).rejects.toThrow(place);
});
