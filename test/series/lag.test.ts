import * as fc from 'fast-check';
import { cor } from 'tsmr';
import { expect, test } from 'vitest';
import { Correlograms } from '#dist/src/signals/lag/correlogram';
import { overlap } from '#dist/src/signals/lag/shift';
import { correlatePairs } from '#dist/src/signals/series/pairs';
import { doubles, expectClose, samples, scipy, seeded, sinus } from './support';

const search = (x, y, options) =>
  correlatePairs({ values: [doubles(x), doubles(y)] }, { method: 'pearson', threshold: 0, ...options }).found[0];

test.each(scipy.pairs)(
  'the best lag is the one that SciPy finds lag by lag, on $name',
  ({ x, y, within12, sameTime }) => {
    for (const [method, { r, n, lag }] of Object.entries(within12)) {
      const atEdge = Math.abs(lag) === 12;
      expect(search(x, y, { method, maxLag: 12 })).toMatchObject({ r: expect.closeTo(r, 12), n, lag, atEdge });
      expect(search(x, y, { method }).r).toBeCloseTo(sameTime[method].r, 12);
    }
  },
);

test('both directions are searched, whichever signal is given first', () => {
  const x = [1, 5, 2, 8, 3, 9, 4, 7];
  const y = [6, 0, 1, 5, 2, 8, 3, 9];
  for (const maxLag of [3, 7, 1e9]) {
    expect(search(x, y, { maxLag })).toMatchObject({ r: 1, lag: 2, n: 6, atEdge: false });
    expect(search(y, x, { maxLag })).toMatchObject({ r: 1, lag: -2 });
  }
});

test('a gap keeps its place, and r at a lag is Pearson on the shifted pairs', () => {
  const selfAt = (x, lag) => new Correlograms([doubles(x)], lag).between(0, 0).r[2 * lag];
  expect(selfAt([1, 5, 9, 1, null, 9, 1, 5, 9, 1, 5, 9], 3)).toBeCloseTo(1, 12);
  expect(selfAt([1, 2, 3, 4, 5], 1)).toBeCloseTo(1, 12);
});

test('of equally good lags the shortest is given', () => {
  const wave = (delay) => samples(400, (t) => sinus(t - delay, 20));
  expect(search(wave(0), wave(0), { maxLag: 60 }).lag).toBe(0);
  expect(search(wave(0), wave(3), { maxLag: 60 }).lag).toBe(3);
});

test('a huge spike outside the overlap does not hide the lag', () => {
  const { normal } = seeded(1);
  const x = samples(500, normal);
  const y = samples(500, (t) => (t < 4 ? 1e12 : x[t - 4]));
  expect(search(x, y, { maxLag: 10 })).toMatchObject({ r: 1, lag: 4 });
});

test('the transform gives the direct r at every lag, with any gaps', async () => {
  const shape = fc.record({ seed: fc.nat(), length: fc.integer({ min: 3, max: 700 }), reach: fc.nat(60) });
  await fc.assert(
    fc.property(shape, fc.array(fc.constantFrom(0, 0.05, 0.7), { minLength: 2, maxLength: 2 }), (size, missing) => {
      const { normal, uniform } = seeded(size.seed);
      const reach = Math.min(size.reach, size.length - 1);
      const [x, y] = missing.map((share) =>
        samples(size.length, () => (uniform() < share ? NaN : 1e6 + Math.round(normal()))),
      );
      const direct = samples(2 * reach + 1, (at) => cor(...overlap(x, y, at - reach)));
      expectClose(new Correlograms([x, y], reach).between(0, 1).r, direct);
    }),
    { seed: 2, numRuns: 150 },
  );
});

test('every defined pair and lag counts as a test', () => {
  const { normal } = seeded(3);
  const values = [samples(200, normal), samples(200, () => 5), samples(200, normal), samples(200, normal)];
  expect(correlatePairs({ values }, { method: 'pearson', maxLag: 4, threshold: 0.75 })).toEqual({
    tests: 27,
    found: [],
  });
});

test('the screen never loses a pair that is above the threshold', async () => {
  const shape = fc.record({
    seed: fc.nat(),
    length: fc.integer({ min: 40, max: 1500 }),
    maxLag: fc.oneof(fc.constant(0), fc.nat(40)),
    method: fc.constantFrom('pearson', 'spearman'),
    missing: fc.constantFrom(0, 0.002, 0.1),
    scale: fc.constantFrom(1, 1e-90, 1e90),
  });
  await fc.assert(
    fc.property(shape, ({ seed, length, maxLag, method, missing, scale }) => {
      const { normal, uniform, integer } = seeded(seed);
      // The likeness grows towards the end, where an early stop would miss it.
      const source = samples(length + 80, (t) => normal() * (t / length) ** 2);
      const values = [0, 0.1, 0.5].map((noise) => {
        const from = 40 + integer(-maxLag, maxLag);
        return samples(length, (t) => (uniform() < missing ? NaN : scale * (5 + source[from + t] + noise * normal())));
      });
      const above = (threshold) => correlatePairs({ values }, { method, maxLag, threshold }).found;
      for (const pair of above(0)) expect(above(Math.abs(pair.r) - 1e-9)).toContainEqual(pair);
    }),
    { seed: 5, numRuns: 100 },
  );
});
