// What users of pandas type. The expected values are from the same calls there, but for `missing` in describe.
import { inspect } from 'node:util';
import { Column, Frame } from 'tsmr';
import { expect, test } from 'vitest';

const heat = Column.from([3, -200, null, 7, -1]);
const time = ['2024-02-29T23:00Z', '2024-03-01T00:00Z', '2024-03-01T06:30Z', null, '2025-01-01T00:00Z'];
const log = Frame.from({ time: time.map((text) => text && new Date(text)), device: [...'aabbc'], heat });

test.each([
  ['shift', heat.shift(), [null, 3, -200, null, 7]],
  ['shift up', heat.shift(-2), [null, 7, -1, null, null]],
  ['diff', heat.diff(), [null, -203, null, null, -8]],
  ['diff of times', log.col('time').diff(), [null, 3_600_000, 23_400_000, null, null]],
  ['cumSum', heat.cumSum(), [3, -197, null, -190, -191]],
  ['abs', heat.abs(), [3, 200, null, 7, 1]],
  ['isIn', heat.isIn([7, 3]), [true, false, false, true, false]],
  ['replace', log.replace([-200, -1], null).col('heat'), [3, null, null, 7, null]],
  ['replace text', log.replace('a', 'z').col('device'), [...'zzbbc']],
  ['agg by one name', log.groupby('device').agg('max').col('heat_max'), [3, 7, -1]],
  ['describe', heat.describe().col('value').head(3), [4, 1, -47.75]],
])('%s', (_, column, expected) => expect(column.toArray()).toEqual(expected));

test('replace keeps the types, and refuses a missing value', () => {
  expect(log.replace([...'abc'], null).dtypes).toEqual(log.dtypes);
  expect(() => log.replace(null, 0)).toThrow(/fillNa/);
});

test('rename takes its names under `columns`, and still renames a column of that name', () => {
  expect(log.rename({ columns: { heat: 'h' } }).columns).toEqual(['time', 'device', 'h']);
  expect(Frame.from({ columns: [1] }).rename({ columns: 'c' }).columns).toEqual(['c']);
});

test('a time compares with text, in UTC', () => {
  const from = (text) => log.filter(log.col('time').ge(text)).numRows;
  expect(['2024-03', '2024-03-01', '2024-03-01 06:30', '2024-03-01T06:30:01Z', '2025'].map(from)).toEqual([
    3, 3, 2, 1, 1,
  ]);
  expect(() => log.col('time').isIn('2025')).toThrow(/Compare times/);
  for (const text of ['01/03/2024', '2024-02-30', '', 'soon']) expect(() => from(text)).toThrow(/text such as/);
});

test('a misspelt column in a function of the row is an error', () => {
  expect(() => log.filter((row) => row.Heat > 0)).toThrow(/no column 'Heat'. Did you mean 'heat'/);
  expect(() => log.addColumn('twice', (row) => 2 * row.haet)).toThrow(/no column 'haet'/);
  const seen = log.select('device').addColumn('json', (row) => inspect(row) && String(row) && JSON.stringify(row));
  expect(seen.col('json').get(0)).toBe('{"device":"a"}');
});

test('groups print as one line', () => {
  expect(inspect(log.groupby('device'))).toMatch(/^3 groups by device\. [^\n]+$/);
});
