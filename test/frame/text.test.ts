import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { Column, csv, Frame, fromDfs, keyval, mapreduce, readFrame } from 'tsmr';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files';

const texts = fc.option(
  fc.oneof(
    fc.string({ unit: fc.constantFrom('a', 'b', '\0'), maxLength: 20 }),
    fc.string({ unit: 'binary', maxLength: 6 }),
    fc.constantFrom('é', 'x', '😀').chain((unit) => fc.nat(400).map((count) => unit.repeat(count))),
  ),
  { freq: 8 },
);
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

test('joined columns of text read, count and sort as a Map and a comparison of bytes do', async () => {
  const parts = fc.array(fc.tuple(fc.array(texts, { size: 'medium' }), fc.nat(30)), { minLength: 1 });
  const property = fc.property(parts, (given) => {
    const cells = given.flatMap(([part, start]) => part.slice(start));
    const joined = Frame.concat(given.map(([part, start]) => Frame.from({ text: part }).slice(start))).col('text');
    expect(joined.toArray()).toEqual(cells);
    expect(joined.unique().toArray()).toEqual([...new Set(cells)]);
    expect(joined.dropNa().sortValues().toArray()).toEqual(cells.filter((cell) => cell !== null).sort(byBytes));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('half a surrogate pair stays as it is, and apart from the replacement character', async () => {
  const keys = ['\ud83d', '\ude00', '\ufffd', '😀', '\ud83d'];
  expect(Column.from(keys).toArray()).toEqual(keys);
  const counts = await fromDfs(await mapreduce(keyval(keys, 1), null, (key, ones) => keyval(key, ones.length)));
  expect(new Map(counts.pairs())).toEqual(new Map(keys.slice(0, 4).map((key) => [key, key === '\ud83d' ? 2 : 1])));
});

test('300,000 names are each one key, however they are quoted and padded', async () => {
  const names = Array.from({ length: 300_000 }, (_, index) => `${index % 1000 === 0 ? 'Gerät' : 'node'}-${index}`);
  const spellings = [(name) => name, (name) => `"${name}"`, (name) => ` ${name} `];
  const lines = spellings.flatMap((spell, value) => [...names, 'NA', 'none'].map((name) => `${spell(name)},${value}`));
  const path = join(scratchFolder(), 'names.csv');
  writeFileSync(path, ['name,value', ...lines].join('\n'));
  const options = { inputFormat: csv({ missing: 'none' }) };
  const expected = [...[...names, 'NA'].sort().map((name) => [name, name === 'NA' ? 1 : 3]), [null, 5]].join('\n');

  const sums = (await readFrame(path, options)).groupby('name').sum('value');
  expect(sums.toObjects().map(Object.values).join('\n') === expected).toBe(true);
  const byName = (_, log) => keyval(log.col('name'), log.col('value'));
  const add = (name, values) =>
    keyval(
      [name],
      values.reduce((a, b) => a + b),
    );
  const reduced = await fromDfs(await mapreduce(path, byName, add, { ...options, memoryLimit: 2 ** 25 }));
  expect(reduced.pairs().join('\n') === expected).toBe(true);
});
