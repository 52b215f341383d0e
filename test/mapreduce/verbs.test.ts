import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as tsmr from 'tsmr';
import { describe, expect, it, vi } from 'vitest';
import { jobEvents } from '#dist/src/job/events';
import { hasSharedData, scratchFolder, sharedData, writeFile, writeFiles } from '../support/files';
import { framework, pairsOf, range, run, sumReduce } from '../support/jobs';
import { WORD_COUNT } from '../support/word-count';

const { cor, equijoin, Frame, fromDfs, keyval, mapreduce, text, toDfs } = tsmr;
const partsOf = (dataset) => readdirSync(dataset.path).filter((name) => name.startsWith('part-'));

it("gives the output and counters of Hadoop's WordCount example", async () => {
  const file = writeFile('words.txt', 'hello World!\n'.repeat(26) + 'Goodbye Life?\n'.repeat(30));
  const output = join(scratchFolder(), 'counts');
  const map = (_, lines) =>
    keyval(
      lines.flatMap((line) => line.split(' ')),
      1,
    );
  const out = await mapreduce(file, map, sumReduce, {
    combine: true,
    inputFormat: text(),
    outputFormat: text(),
    output,
  });
  expect(readFileSync(join(output, partsOf(out)[0]), 'utf8')).toBe(WORD_COUNT.output);
  expect(statSync(join(output, '_SUCCESS')).size).toBe(0);
  expect(out.counters).toMatchObject(WORD_COUNT.counters);
});

it('tells a map its file, and reads an input twice when it is listed twice', async () => {
  const folder = writeFiles({ 'a.csv': 'v\n1\n', 'b.csv': 'v\n2\n' });
  const map = (_, log) => keyval(basename(tsmr.inputFile()), log.col('v'));
  expect(await run([folder, join(folder, 'b.csv')], map, sumReduce)).toEqual([
    ['a.csv', 1],
    ['b.csv', 4],
  ]);
});

it('relays status and the debug print', async () => {
  const statuses = [];
  const listener = (progress) => statuses.push(progress.status);
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  jobEvents.on('progress', listener);
  const result = await run(keyval(['x']), (_, values) => tsmr.status('halfway') ?? tsmr.rmrStr(values));
  jobEvents.off('progress', listener);
  expect(result).toEqual([[null, 'x']]);
  expect(statuses).toContain('halfway');
  expect(printed).toHaveBeenCalledWith('%s', "[task 0] [ 'x' ]");
  printed.mockRestore();
});

it('takes defaults from configure, until they are unset', async () => {
  const job = (options) => mapreduce(keyval(range(9), 1), null, sumReduce, options);
  expect(tsmr.configure({ reducers: 3 })).toEqual({ reducers: 3 });
  expect([partsOf(await job()).length, partsOf(await job({ reducers: 2 })).length]).toEqual([3, 2]);
  expect(tsmr.configure({ reducers: undefined })).toEqual({});
  expect(partsOf(await job()).length).toBe(1);
});

it('replaces a result by one computed from it, and sorts it when read by its path', async () => {
  const output = join(scratchFolder(), 'a', 'b');
  await toDfs(keyval(range(20).reverse(), 1), { output });
  await mapreduce(
    output,
    (keys, values) =>
      keyval(
        keys,
        values.map((v) => v + 1),
      ),
    sumReduce,
    { output, overwrite: true, reducers: 3 },
  );
  expect(await pairsOf(output)).toEqual(range(20).map((key) => [key, 2]));
});

it('runs jobs side by side', async () => {
  const results = await Promise.all(
    range(6).map((n) => run(keyval([1, 2]), (_, values) => keyval(n, values), sumReduce)),
  );
  expect(results).toEqual(range(6).map((n) => [[n, 3]]));
});

it('scatters evenly, and gathers in order', async () => {
  const scattered = await tsmr.scatter(keyval(range(99)), { reducers: 3 });
  const parts = await Promise.all(partsOf(scattered).map((name) => fromDfs(join(scattered.path, name))));
  expect(parts.map((part) => part.length)).toEqual([33, 33, 33]);
  const gathered = await tsmr.gather(scattered);
  expect(partsOf(gathered).length).toBe(1);
  expect([...(await fromDfs(gathered)).values]).toEqual(parts.flatMap((part) => [...part.values]));
});

it('refuses to sum what is not numbers', () => {
  expect(tsmr.vsum([[1, 2], [], [1, null]])).toEqual([3, 0, Number.NaN]);
  expect(() => tsmr.vsum([['1']])).toThrow(/numbers/);
});

describe('equijoin', () => {
  it('joins a dataset with itself, with lists as values', async () => {
    const data = await toDfs(keyval(['a', 'b'], [[1], [2, 3]]));
    expect((await pairsOf(equijoin(data, data)))[1]).toEqual(['b', { 'value.l': [2, 3], 'value.r': [2, 3] }]);
  });

  it('gives a reduce null for an absent side, and each side only its own columns', async () => {
    const left = keyval(['a', 'b'], Frame.from({ x: [1, 2] }));
    const right = keyval(['b', 'b', 'c'], ['p', 'q', 'r']);
    const reduce = (key, l, r) => keyval(key, JSON.stringify([l?.toObjects() ?? null, r]));
    expect(await pairsOf(equijoin(left, right, { outer: 'full', reduce }))).toEqual([
      ['a', '[[{"x":1}],null]'],
      ['b', '[[{"x":2}],["p","q"]]'],
      ['c', '[null,["r"]]'],
    ]);
    expect((await pairsOf(equijoin(left, right, { reduce }))).map(([key]) => key)).toEqual(['b']);
  });

  it('writes the columns of both sides into a part that saw only one', async () => {
    const joined = await equijoin(keyval(range(9), 1), keyval([0], ['x']), { outer: 'left', reducers: 4 });
    const map = (_, rows) => keyval(rows.col('value.r').type, rows.numRows);
    expect(await run(joined, map, sumReduce)).toEqual([['text', 9]]);
  });

  it('keeps the left side against an empty right, and asks for keys where there are none', async () => {
    expect((await pairsOf(equijoin(keyval(['a'], 1), keyval([], []), { outer: 'left' }))).length).toBe(1);
    await expect(equijoin(keyval(['a'], 1), keyval([1]))).rejects.toThrow(/mapRight/);
  });
});

describe.skipIf(!hasSharedData)('reference logs', () => {
  const expected = (folder) => JSON.parse(readFileSync(sharedData(folder, 'expected.json'), 'utf8'));

  it("give R's correlations by a hand-written map and reduce", async () => {
    const out = await mapreduce(
      sharedData('eedigi', '*.csv.gz'),
      (_, log) => keyval(log.col('id'), log.select('y', 'v')),
      (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
    );
    const { devices } = expected('eedigi');
    expect(await pairsOf(out)).toEqual(devices.map(({ id, pearson_y_v }) => [id, expect.closeTo(pearson_y_v, 12)]));
    expect(framework(out)['Map input records']).toBe(12_000);
  });

  it('give the invalid users per host', async () => {
    const map = (_, lines) =>
      keyval(
        lines.flatMap((line) => /Invalid user .* from (\S+)/.exec(line)?.[1] ?? []),
        1,
      );
    const counts = await run(sharedData('real', 'OpenSSH_2k.log'), map, sumReduce, { splitSize: 30_000 });
    expect(Object.fromEntries(counts)).toEqual(expected('real').files['OpenSSH_2k.log'].invalidUserPerHost);
  });
});

it('finds a JSON field that first appears after the rows that a map has asked it of', async () => {
  const lines = range(200_000).map((n) => (n === 123_457 ? '{"t":1,"error":"hot"}\n' : `{"t":${n}}\n`));
  const file = writeFile('late.jsonl', lines.join(''));
  expect(await run(file, (_, log) => log.filter((row) => row.error).col('error'))).toEqual([[null, 'hot']]);
  await expect(run(file, (_, log) => log.col('eror'))).rejects.toThrow(/Did you mean 'error'/);
});

it('ships a large lookup table to every task', async () => {
  const table = new Map(range(2000).map((n) => [n, { square: Float64Array.of(n * n), at: new Date(n) }]));
  const map = (_, ids) => [...ids].map((id) => table.get(id).square[0] + table.get(id).at.getTime());
  expect((await run(keyval([3, 1999]), map, null, { splitSize: 1 })).map(([, value]) => value)).toEqual([
    12, 3_998_000,
  ]);
});
