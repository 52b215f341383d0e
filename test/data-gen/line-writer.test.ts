import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineWriter } from '#dist/data-gen/line-writer';

const writer = new LineWriter(',', ['a']);

function written(method, ...args) {
  writer.take();
  writer[method](...args);
  writer.endLine();
  return Buffer.from(writer.take()).toString().trimEnd();
}

const signed = (min, max) =>
  fc.tuple(fc.double({ min, max, noNaN: true }), fc.constantFrom(1, -1)).map(([size, sign]) => size * sign);

test('15 significant digits are rounded as toPrecision rounds them', async () => {
  const property = fc.property(
    signed(1e-20, 1e12),
    (value) => Number(written('significant', value)) === Number(value.toPrecision(15)),
  );
  await fc.assert(property, { seed: 1, numRuns: 20_000 });
});

// R 4: write.table(x, col.names = FALSE, row.names = FALSE)
test.each([
  [0, '0'],
  [-1, '-1'],
  [1200, '1200'],
  [100_000, '1e+05'],
  [0.001, '0.001'],
  [0.0001, '1e-04'],
  [0.9999999999999999, '1'],
  [-0.000184453048678919, '-0.000184453048678919'],
  [9.70805519362733e-6, '9.70805519362733e-06'],
])('%d is spelled as R spells it', (value, text) => {
  expect(written('significant', value)).toBe(text);
});

test('fixed decimals are those of toFixed', async () => {
  const property = fc.property(
    fc.integer({ min: -1e14, max: 1e14 }),
    fc.integer({ min: 0, max: 13 }),
    (digits, decimals) => {
      const value = digits / 10 ** decimals;
      return written('fixed', value, decimals) === value.toFixed(decimals);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 5000 });
  expect([written('fixed', NaN, 2), written('fixed', -0.001, 2)]).toEqual(['', '0.00']);
});

test('times are those of toISOString', async () => {
  const matches = (seconds) =>
    written('time', 1000 * seconds) === new Date(1000 * seconds).toISOString().replace('.000', '');
  await fc.assert(fc.property(fc.integer({ min: 0, max: 2e11 }), matches), { seed: 1, numRuns: 2000 });
});
