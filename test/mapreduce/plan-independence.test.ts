import * as fc from 'fast-check';
import { equijoin, Frame, keyval, mapreduce, rmrSample, splitByKey, vsum } from 'tsmr';
import { expect, it } from 'vitest';
import { writeFile } from '../support/files';
import { framework, pairsOf, range, run, sumReduce } from '../support/jobs';

const plans = fc.record({
  workers: fc.integer({ min: 1, max: 2 }),
  reducers: fc.integer({ min: 1, max: 4 }),
  splitSize: fc.integer({ min: 300, max: 6000 }),
  memoryLimit: fc.constantFrom(2048, 20_000, 2 ** 28),
});
const names = fc.option(fc.constantFrom('a', 'b', 'pump', 'é', '😀', ...range(30).map((n) => `d${n}`)));
const records = fc.array(fc.record({ k: names, v: fc.integer({ min: -99, max: 99 }) }), {
  maxLength: 300,
  size: 'max',
});
const byName = ([a], [b]) =>
  a === null || b === null ? (a === null) - (b === null) : Buffer.compare(Buffer.from(a), Buffer.from(b));
const byK = (_, rows) => keyval(rows.col('k'), rows.col('v'));

function groupInMemory(rows) {
  const groups = new Map();
  for (const { k, v } of rows) groups.set(k, [...(groups.get(k) ?? []), v]);
  return [...groups].sort(byName);
}

it('groups a file in input order under any workers, splits, reducers, memory and combiner', async () => {
  const concatenate = (key, lists) => keyval([key], [lists.flat()]);
  const asLists = (_, rows) =>
    keyval(
      rows.col('k'),
      rows
        .col('v')
        .toArray()
        .map((v) => [v]),
    );
  const property = fc.property(records, plans, fc.boolean(), async (given, plan, combine) => {
    const rows = [{ k: 'first', v: 0 }, ...given];
    const file = writeFile('log.csv', `k,v\n${rows.map(({ k, v }) => `${k ?? ''},${v}\n`).join('')}`);
    expect(await run(file, asLists, concatenate, { ...plan, combine })).toEqual(groupInMemory(rows));
  });
  await fc.assert(property, { seed: 2, numRuns: 40 });
});

it('gives a vectorized reduce and combiner whole groups', async () => {
  const reduce = (keys, values) => {
    const groups = splitByKey(keys, values);
    return keyval(groups.keys, vsum(groups.values));
  };
  const property = fc.property(records, plans, fc.boolean(), async (rows, plan, combine) => {
    const expected = groupInMemory(rows).map(([k, list]) => [k, list.reduce((a, b) => a + b)]);
    expect(await run(Frame.from(rows), byK, reduce, { ...plan, combine, vectorizedReduce: true })).toEqual(expected);
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

it('joins as nested loops do', async () => {
  const outers = fc.constantFrom(undefined, 'left', 'right', 'full');
  const side = fc.array(fc.record({ k: names, v: fc.nat(99) }), { minLength: 1, maxLength: 60, size: 'max' });
  const property = fc.property(side, side, outers, plans, async (left, right, outer, plan) => {
    const expected = left.flatMap((l) => right.filter((r) => r.k === l.k).map((r) => [l.k, l.v, r.v]));
    const lone = (rows, others) => rows.filter(({ k }) => !others.some((other) => other.k === k));
    if (outer === 'left' || outer === 'full') expected.push(...lone(left, right).map(({ k, v }) => [k, v, null]));
    if (outer === 'right' || outer === 'full') expected.push(...lone(right, left).map(({ k, v }) => [k, null, v]));
    const joined = equijoin(Frame.from(left), Frame.from(right), { ...plan, outer, mapLeft: byK, mapRight: byK });
    const actual = (await pairsOf(joined)).map(([k, row]) => [k, row['value.l'], row['value.r']]);
    expect(actual).toEqual(expected.sort(byName));
  });
  await fc.assert(property, { seed: 4, numRuns: 30 });
});

it('merges more sorted runs than it opens at once, with long runs of one key among them', async () => {
  const keys = range(60_000).map((row) => (row % 10_000 < 3000 ? -1 : (row * 7919) % 5003));
  const checksum = (key, values) =>
    keyval(
      key,
      values.reduce((hash, value) => (hash * 31 + value) % 1_000_003, 0),
    );
  const input = keyval(keys, range(keys.length));
  const spilled = await mapreduce(input, null, checksum, { memoryLimit: 100_000, reducers: 1, splitSize: 8000 });
  const expected = new Map();
  for (const [row, key] of keys.entries()) expected.set(key, ((expected.get(key) ?? 0) * 31 + row) % 1_000_003);
  expect(spilled.summary.tasks.at(-1).spills).toBeGreaterThan(64);
  expect(framework(spilled)['Spilled Records']).toBeGreaterThan(keys.length);
  expect(await pairsOf(spilled)).toEqual([...expected].sort(([a], [b]) => a - b));
});

it('names a key that is too large for memory, and manages it with the combiner that it suggests', async () => {
  const input = keyval('hot', new Float64Array(400_000).fill(1));
  const options = { memoryLimit: 2 ** 21 };
  await expect(run(input, null, sumReduce, options)).rejects.toThrow(/key 'hot'.*combiner/);
  expect(await run(input, null, sumReduce, { ...options, combine: true })).toEqual([['hot', 400_000]]);
});

it('samples the same records for a seed under any plan', async () => {
  const input = keyval(range(20_000), 0);
  const sample = await pairsOf(rmrSample(input, { p: 0.1, seed: 7 }));
  // Four standard deviations of the binomial count.
  expect(Math.abs(sample.length - 2000)).toBeLessThan(4 * Math.sqrt(20_000 * 0.1 * 0.9));
  expect(await pairsOf(rmrSample(input, { p: 0.1, seed: 7, splitSize: 9000 }))).toEqual(sample);
  expect(await pairsOf(rmrSample(input, { p: 0.1, seed: 8 }))).not.toEqual(sample);
  expect(await pairsOf(rmrSample(input, { n: 2, splitSize: 9000 }))).toEqual([
    [0, 0],
    [1, 0],
  ]);
});
