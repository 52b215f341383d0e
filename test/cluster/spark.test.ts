import { cor, fromDfs, generateLogs, keyval, mapreduce, spark, text } from 'tsmr';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { runScript } from '../storage/support';
import { backendSuite, watchProgress } from './conformance';
import {
  descendantsOf,
  failureOf,
  isRunning,
  listeningAddresses,
  putFiles,
  shippedNode,
  sparkOptions,
} from './support';

// This Node can read only the folder that Spark ships files to, as if tsmr and its packages were not installed.
const bareNode = shippedNode(
  `exec '${process.execPath}' --permission --no-warnings --allow-net --allow-worker --allow-fs-write="$PWD/*" ` +
    '--allow-fs-read="$PWD/*" --allow-fs-read="/proc/*" "$@"',
);

const backend = spark({ ...sparkOptions, ...bareNode, sharedDisk: false });
afterAll(() => backend.close());

const executors = () =>
  descendantsOf(process.pid).filter(({ command }) => command.includes('CoarseGrainedExecutorBackend'));

backendSuite('Spark', backend);

describe('Spark', () => {
  it('keeps one context between jobs, on loopback alone', async () => {
    const input = await putFiles({ 'a.txt': 'x\n' });
    await mapreduce(input, null, null, { backend });
    const before = await vi.waitUntil(() => executors().length === 2 && executors(), { timeout: 120_000 });
    await mapreduce(input, null, null, { backend: spark({ ...sparkOptions, ...bareNode }) });
    expect(executors()).toEqual(before);
    expect(listeningAddresses(descendantsOf(process.pid))).toEqual(['127.0.0.1']);
  });

  it('gives the same result and counters when an executor is killed in mid-job', async () => {
    const numbers = Array.from({ length: 12_000 }, (_, index) => index + 10_000);
    const input = await putFiles({ 'a.txt': `${numbers.join('\n')}\n` });
    const slowMap = async (_, lines) => {
      await new Promise((resolve) => setTimeout(resolve, 300));
      return keyval(
        lines.map((line) => line % 3),
        lines,
      );
    };
    const killed = [];
    watchProgress(({ mapDone }) => {
      if (mapDone < 0.4 || killed.length > 0) return;
      killed.push(executors()[0].pid);
      process.kill(killed[0], 'SIGKILL');
    });
    const out = await mapreduce(input, slowMap, (key, lines) => keyval(key, lines.join()), {
      backend,
      inputFormat: text(),
      splitSize: 6000,
      reducers: 2,
    });
    expect(killed.map(isRunning)).toEqual([false]);
    expect((await fromDfs(out)).pairs()).toEqual(
      [0, 1, 2].map((key) => [key, numbers.filter((number) => number % 3 === key).join()]),
    );
    expect(out.counters['Map-Reduce Framework']).toMatchObject({
      'Map input records': 12_000,
      'Reduce input records': 12_000,
    });
  });

  it('says so when a task dies in every attempt, and runs the next job', async () => {
    const input = await putFiles({ 'a.txt': 'x\n' });
    const error = await failureOf(mapreduce(input, () => process.exit(3), null, { backend }));
    expect(error.code).toBe('TASK_FAILED');
    expect(error.message).toMatch(/died in each of its attempts.*status 3/s);
    expect((await fromDfs(await mapreduce(input, null, null, { backend }))).values).toEqual(['x']);
  });

  it('runs two jobs at once', async () => {
    const count = async (lines) => {
      const input = await putFiles({ 'a.txt': 'x\n'.repeat(lines) });
      const out = await mapreduce(
        input,
        (_, all) => keyval(all, 1),
        (key, ones) => keyval(key, ones.length),
        { backend },
      );
      return (await fromDfs(out)).pairs();
    };
    expect(await Promise.all([count(3), count(5)])).toEqual([[['x', 3]], [['x', 5]]]);
  });

  it('reaches the local disk and the simulated HDFS from a local master, and ends with its script', async () => {
    const main = async ({ spark, mapreduce, keyval, fromDfs, cor }, { options, inputs }) => {
      const backend = spark({ ...options, master: 'local[2]' });
      const results = [];
      for (const input of inputs) {
        const out = await mapreduce(
          input,
          (_, log) => keyval(log.col('id'), log),
          (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
          { backend },
        );
        results.push((await fromDfs(out)).pairs());
      }
      const children = require('node:child_process').execFileSync('pgrep', ['-P', String(process.pid), 'java']);
      console.log(JSON.stringify({ results, driver: Number(children) }));
    };
    const sizes = { scenario: 'eedigi', devices: 2, rows: 300 };
    const inputs = [
      (await generateLogs(sizes)).output,
      (await generateLogs({ ...sizes, output: 'hdfs:///logs' })).output,
    ];
    const local = await mapreduce(
      inputs[0],
      (_, log) => keyval(log.col('id'), log),
      (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
    );
    const expected = (await fromDfs(local)).pairs();
    const { results, driver } = JSON.parse(await runScript(main, { options: sparkOptions, inputs }));
    expect(expected).toHaveLength(2);
    expect(results).toEqual([expected, expected]);
    await vi.waitFor(() => expect(isRunning(driver)).toBe(false), { timeout: 60_000 });
  });

  it("passes on Spark's own words when it cannot start", async () => {
    const input = await putFiles({ 'a.txt': 'x\n' });
    const error = await failureOf(
      mapreduce(input, null, null, { backend: spark({ ...sparkOptions, master: 'nonsense' }) }),
    );
    expect(error.code).toBe('CLUSTER');
    expect(error.message).toMatch(/did not start.*Master must/s);
  });
});
