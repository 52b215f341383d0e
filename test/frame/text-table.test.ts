import { Frame } from 'tsmr';
import { expect, test } from 'vitest';
import { textTable } from '#dist/src/frame/text-table';

const linesOf = (source, options?) => textTable(Frame.from(source), options).split('\n');

test('aligns text to the left, and numbers on their points', () => {
  const time = [new Date('2024-03-01T12:00:00Z'), new Date('2024-03-01T12:00:00.250Z'), null];
  expect(linesOf({ name: ['a', '温度', null], r: [0.123456789, -12.5, 1.5e-9], time })).toEqual([
    'name           r  time',
    '────  ──────────  ───────────────────────',
    'a       0.123457  2024-03-01 12:00:00',
    '温度  -12.5       2024-03-01 12:00:00.250',
    'null      1.5e-9  null',
  ]);
});

test('spells out what a terminal would obey', () => {
  const [name, , cell] = linesOf({ '\x1b[2J': ['a\nb\x9b\u202e'] });
  expect([name, cell]).toEqual(['\\u001b[2J', 'a\\nb\\u009b\\u202e']);
});

test('leaves out the middle of a large frame, and then gives its size', () => {
  const counting = Array.from({ length: 1200 }, (_, row) => row);
  const lines = linesOf({ a: counting, b: counting, c: counting }, { maxRows: 2, maxColumns: 2 });
  expect(lines.slice(2)).toEqual(['   0  …     0', '   …  …     …', '1199  …  1199', '1,200 rows × 3 columns']);
});

test('says that a frame is empty', () => {
  expect([linesOf({ a: [] }).at(-1), linesOf({})]).toEqual(['0 rows × 1 column', ['0 rows × 0 columns']]);
});
