import * as fc from 'fast-check';
import { Column, splitWords } from 'tsmr';
import { expect, it } from 'vitest';
import { range } from '../support/jobs';

const bySplit = (lines) => lines.flatMap((line) => line.split(/[ \t-\r]+/).filter(Boolean));

it('cuts words as a regular expression does', async () => {
  const line = fc.string({ unit: fc.constantFrom(...'aab\0é😀 \t\r\u00a0\u000e'), maxLength: 70, size: 'max' });
  const property = fc.property(fc.array(line), (lines) => {
    expect(splitWords(lines).toArray()).toEqual(bySplit(lines));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

it('keeps earlier results right when it meets more words than it remembers', () => {
  const first = splitWords(Column.from(['w1 w2', null, 'w1']));
  const lines = range(200_000).map((n) => `w${n} a-rather-long-word-${n % 1000}`);
  expect(splitWords(lines).toArray().join()).toBe(bySplit(lines).join());
  expect(first.toArray()).toEqual(['w1', 'w2', 'w1']);
});
