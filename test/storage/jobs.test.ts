import { dfs, fromDfs, keyval, mapreduce } from 'tsmr';
import { beforeEach, expect, it } from 'vitest';
import { mimeBundle } from '#dist/src/notebook/views/mime-bundle';
import { flipByte, freshStore, strayReplicas } from './support';

const ROWS = 20_000;

const sumByDevice = (options = {}) =>
  mapreduce(
    'hdfs:///logs',
    (_, log) => keyval(log.col('device'), log.col('v')),
    (device, values) =>
      keyval(
        device,
        values.reduce((total, value) => total + value, 0),
      ),
    options,
  );

// The even numbers below 2n add up to n(n - 1), and the odd ones to n squared.
const SUMS = [
  ['even', (ROWS / 2) * (ROWS / 2 - 1)],
  ['odd', (ROWS / 2) ** 2],
];

beforeEach(async () => {
  freshStore({ blockSize: 50_000 });
  const rows = Array.from({ length: ROWS }, (_, row) => `${row % 2 ? 'odd' : 'even'},${row}\n`);
  await dfs.write('/logs/a.csv', `device,v\n${rows.join('')}`);
  await dfs.write('/logs/_notes.csv', 'device,v\nodd,1\n');
});

it('reads block by block, past two corrupt replicas of each, and commits parts and _SUCCESS', async () => {
  const { blocks } = (await dfs.report('/logs/a.csv')).files[0];
  for (const { replicas } of blocks) for (const { file } of replicas.slice(0, 2)) flipByte(file, 5000);
  const out = await sumByDevice({ output: 'hdfs:///out', splitSize: 60_000, reducers: 2 });
  expect((await fromDfs(out)).pairs()).toEqual(SUMS);
  expect(out.counters['Job Counters']['Launched map tasks']).toBe(blocks.length);
  expect(out.counters['File System Counters']['HDFS: Number of local replica reads']).toBeGreaterThanOrEqual(
    blocks.length,
  );
  expect((await dfs.ls('/out')).map(({ path }) => path.slice('hdfs:///out/'.length))).toEqual([
    '_SUCCESS',
    'part-00000.arrow',
    'part-00001.arrow',
  ]);
});

it('refuses an existing output, and keeps it when a job that would replace it fails', async () => {
  const output = 'hdfs:///out';
  await sumByDevice({ output });
  await expect(sumByDevice({ output })).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
  const failsLate = (_, log) => (log.col('v').max() > 19_000 ? JSON.parse('{') : log);
  await expect(
    mapreduce('hdfs:///logs', failsLate, null, { output, overwrite: true, splitSize: 50_000 }),
  ).rejects.toThrow(/JSON/);
  expect((await fromDfs(output)).pairs()).toEqual(SUMS);
  expect(await strayReplicas()).toEqual([]);
});

it('keeps a file name as text in the page of the report', async () => {
  await dfs.write('/<img src=x>', 'x');
  const html = mimeBundle(await dfs.report())['text/html'];
  expect([html.includes('&lt;img src=x&gt;'), html.includes('<img')]).toEqual([true, false]);
});
