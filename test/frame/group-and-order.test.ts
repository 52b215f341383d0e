import * as fc from 'fast-check';
import { Column, Frame } from 'tsmr';
import { expect, it } from 'vitest';
import { groupRows } from '#dist/src/frame/group';
import { sortOrder } from '#dist/src/frame/order';
import { range } from '../support/jobs';

const settings = { seed: 1, numRuns: 150 };
const listOf = (item) => fc.array(fc.option(item), { maxLength: 400, size: 'max' });
const numbers = fc.oneof(fc.double({ noNaN: true }), fc.integer({ min: -3, max: 3 }), fc.constant(-0));
const strings = fc.string({ unit: fc.constantFrom('a', 'b', '\0', 'é', '～', '😀'), maxLength: 9 });

// The references are a Map, and the built-in stable sort with UTF-8 bytes for text.
const missingLast = (compare) => (a, b) => (a === null || b === null ? (a === null) - (b === null) : compare(a, b));
const compareNumbers = missingLast((a, b) => (a > b) - (a < b));
const compareBytes = missingLast((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));

it('groups rows as a Map does', async () => {
  const anything = fc.oneof(numbers, strings, fc.boolean(), fc.constant('1'));
  const lists = fc.oneof(...[numbers, strings, anything, fc.integer({ min: -9, max: 9 })].map(listOf));
  const property = fc.property(lists, (values) => {
    const distinct = [...new Set(values)];
    expect([...groupRows(Column.from(values)).ids]).toEqual(values.map((value) => distinct.indexOf(value)));
  });
  await fc.assert(property, settings);
});

it('sorts stably by several columns, text by code point and missing last', async () => {
  const rows = fc.array(fc.record({ s: fc.option(strings), n: fc.option(numbers) }), { maxLength: 400, size: 'max' });
  const property = fc.property(rows, (given) => {
    const frame = Frame.from({ s: given.map((row) => row.s), n: given.map((row) => row.n) });
    const expected = range(given.length).sort(
      (a, b) => compareBytes(given[a].s, given[b].s) || compareNumbers(given[a].n, given[b].n),
    );
    expect([...sortOrder(frame)]).toEqual(expected);
  });
  await fc.assert(property, settings);
});

it('sorts many numbers in descending order with missing still last', () => {
  const values = range(5000).map((row) => (row % 7 === 0 ? null : Math.sin(row) * 10 ** (row % 20)));
  const expected = range(5000).sort((a, b) => missingLast((x, y) => y - x)(values[a], values[b]));
  expect([...sortOrder(Column.from(values), [true])]).toEqual(expected);
});
