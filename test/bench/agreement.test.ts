import { expect, test } from 'vitest';
import { firstDifference, isEmpty } from '../../bench/harness/agreement.mts';

test('answers agree within the tolerance, whatever the order of their keys', () => {
  expect(firstDifference({ a: [0.5, 'x'], b: 1e9 }, { b: 1e9 + 0.1, a: [0.5 + 1e-12, 'x'] }, 1e-9)).toBeNull();
});

test.each([
  [{ a: 0.5 }, { a: 0.5001 }, 'answer[a] is 0.5 against 0.5001'],
  [{ a: 1 }, { a: 1, b: 2 }, 'answer[b] is undefined against 2'],
  [[1, 2], [1], 'answer[1] is 2 against undefined'],
  [[null], [0], 'answer[0] is null against 0'],
])('%j differs from %j', (left, right, difference) => {
  expect(firstDifference(left, right, 1e-9)).toBe(difference);
});

test('an answer without content is empty', () => {
  expect([{}, [], undefined, 0, [0]].map(isEmpty)).toEqual([true, true, true, false, false]);
});
