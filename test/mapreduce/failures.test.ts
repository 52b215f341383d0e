import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { configure, incrementCounter, keyval, mapreduce, toDfs } from 'tsmr';
import { describe, expect, it, vi } from 'vitest';
import { projectRoot, scratchFolder, writeFile, writeFiles } from '../support/files';
import { framework, pairsOf, range, run, sumReduce } from '../support/jobs';

/** Counts its calls in a file, which outlives a worker. */
function countCall(file) {
  appendFileSync(file, '.');
  return readFileSync(file).length;
}

const temporaryFiles = () => readdirSync(join(process.env.TSMR_HOME, 'tmp'), { recursive: true }).sort();

describe('a worker that dies', () => {
  it('is replaced, and its task counts once', async () => {
    const calls = join(scratchFolder(), 'calls');
    const map = (_, values) => {
      incrementCounter('test', 'values', values.length);
      if (countCall(calls) <= 3) process.exit(1);
      return keyval('k', values);
    };
    const out = await mapreduce(keyval([1, 2, 3]), map, sumReduce);
    expect(await pairsOf(out)).toEqual([['k', 6]]);
    expect(out.counters.test.values).toBe(3);
    expect(out.counters['Job Counters']).toMatchObject({ 'Launched map tasks': 4, 'Failed map tasks': 3 });
  });

  it('fails the job at the fourth attempt', async () => {
    const calls = join(scratchFolder(), 'calls');
    await expect(run(keyval([1]), () => process.exit(countCall(calls)))).rejects.toThrow(/each of 4 attempts/);
    expect(readFileSync(calls).length).toBe(4);
  });

  it('changes no result when it happens at any point of a large shuffle', async () => {
    const calls = join(scratchFolder(), 'calls');
    const dieSometimes = () => [2, 9, 19, 30, 48].includes(countCall(calls)) && process.exit(1);
    const map = (_, values) =>
      dieSometimes() ||
      keyval(
        values.map((value) => value % 20),
        values,
      );
    const reduce = (key, values) => dieSometimes() || sumReduce(key, values);
    const out = await mapreduce(keyval(range(600_000)), map, reduce, { splitSize: 500_000, reducers: 2 });
    expect(out.counters['Job Counters']['Failed reduce tasks']).toBeGreaterThan(0);
    expect(framework(out)['Map input records']).toBe(600_000);
    expect(await pairsOf(out)).toEqual(range(20).map((key) => [key, 30_000 * key + 10 * 29_999 * 30_000]));
  });
});

describe("an error in the user's code", () => {
  it('is not retried, and has the stack and the earliest file', async () => {
    const folder = writeFiles({ 'a.csv': 'v\n1\n', 'b.csv': 'v\n2\n', 'c.csv': 'v\n3\n' });
    const calls = join(scratchFolder(), 'calls');
    function explode(value) {
      if (value === 2) countCall(calls);
      if (value > 1) throw new RangeError(`too hot: ${value}`);
    }
    const error = await run(folder, (_, log) => explode(log.col('v').get(0)), null, { splitSize: 8 }).catch((e) => e);
    expect(error.message).toBe(`map failed on ${join(folder, 'b.csv')}: RangeError: too hot: 2`);
    expect(error.stack).toMatch(/at explode .*failures\.test\.ts:\d+/);
    expect(readFileSync(calls).length).toBe(1);
  });

  it('names the key in a reduce, whatever is thrown', async () => {
    const reduce = () => Promise.reject('no');
    await expect(run(keyval('pump', [1]), null, reduce)).rejects.toThrow(/reduce failed for key 'pump'.*'no'/);
  });

  it('leaves no file behind, and the old output as it was', async () => {
    const folder = scratchFolder();
    const output = join(folder, 'out');
    await toDfs(keyval('old', 1), { output });
    await run(keyval([1]));
    const before = temporaryFiles();
    const fail = (key) => (key > 500 ? key.no.such : keyval(key, 1));
    const options = { output, overwrite: true, memoryLimit: 4096, reducers: 3 };
    await expect(mapreduce(keyval(range(999), 1), null, fail, options)).rejects.toThrow(/TypeError/);
    expect([readdirSync(folder), temporaryFiles()]).toEqual([['out'], before]);
    expect(await pairsOf(output)).toEqual([['old', 1]]);
  });
});

describe('cancelling', () => {
  it('stops a map in an endless loop, cleans up, and leaves the pool usable', async () => {
    const folder = scratchFolder();
    const started = join(scratchFolder(), 'started');
    const controller = new AbortController();
    const spin = () => {
      for (countCall(started); ;);
    };
    const job = mapreduce(keyval(range(9)), spin, null, {
      output: join(folder, 'out'),
      splitSize: 8,
      signal: controller.signal,
    });
    await vi.waitUntil(() => existsSync(started), { timeout: 60_000 });
    controller.abort();
    await expect(job).rejects.toMatchObject({ code: 'CANCELLED' });
    expect(readdirSync(folder)).toEqual([]);
    expect(await run(keyval('a', [1, 2]), null, sumReduce)).toEqual([['a', 3]]);
  });

  it('refuses to start with a signal that is aborted already', async () => {
    await expect(run(keyval([1]), null, null, { signal: AbortSignal.abort() })).rejects.toThrow(/cancelled/);
  });
});

describe('a job that cannot work is refused with the way out', () => {
  const log = writeFile('pumps.csv', 'device,temp\na,1\na,2\n');

  it.each([
    ['a missing file', () => mapreduce(log.replace('pumps', 'pump')), /no file or folder.*Did you mean 'pumps.csv'/],
    ['an empty glob', () => mapreduce(`${log}*.gz`), /No file matches/],
    ['an unknown column', () => mapreduce(log, (_, rows) => rows.col('tmp')), /pumps\.csv.*Did you mean 'temp'/],
    ['plain values', () => mapreduce([1, 2, 3]), /wrap them: keyval/],
    ['a forgotten await', () => mapreduce(toDfs([1])), /await/],
    ['a misspelt option', () => mapreduce(log, null, null, { reducer: 2 }), /Did you mean 'reducers'/],
    ['options in place of the reduce', () => mapreduce(log, null, { workers: 1 }), /`reduce` must be a function/],
    ['no workers', async () => configure({ workers: 0 }), /`workers` must be a whole number/],
    ['a combiner alone', () => mapreduce(log, null, null, { combine: sumReduce }), /needs a reduce/],
    [
      'an existing output',
      () => mapreduce(log, () => process.exit(), null, { output: log }),
      /already exists.*overwrite/,
    ],
    [
      'an output that holds the input',
      () => mapreduce(log, null, null, { output: join(log, '..'), overwrite: true }),
      /would delete/,
    ],
  ])('%s', async (_name, job, message) => {
    await expect(job()).rejects.toThrow(message);
  });
});

it('shows what a task prints, and lets the script end with its temporary files gone', () => {
  const home = scratchFolder();
  const script = `const { mapreduce, keyval } = require('tsmr');
    mapreduce(keyval([1, 2]), (_, values) => { console.log('100%d of', values.length, 'seen'); console.error('warned'); })
      .then(() => console.log('done'));`;
  const options = { cwd: projectRoot, encoding: 'utf8', timeout: 60_000, env: { ...process.env, TSMR_HOME: home } };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['-e', script], options);
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '1002 of seen\ndone\n', stderr: 'warned\n' });
  expect(readdirSync(join(home, 'tmp'))).toEqual([]);
});

it('runs a task again whose worker ran out of memory', () => {
  const script = `const { mapreduce, keyval } = require('tsmr');
    const fs = require('node:fs');
    const marker = process.argv[1];
    mapreduce(keyval([1, 2]), (_, values) => {
      if (fs.existsSync(marker)) return values;
      fs.writeFileSync(marker, '');
      for (const hoard = []; ; ) hoard.push(new Array(1e5).fill(0.5));
    }).then(({ counters }) => console.log(counters['Job Counters']['Failed map tasks'], counters['Map-Reduce Framework']['Map output records']));`;
  const args = ['--max-old-space-size=128', '-e', script, join(scratchFolder(), 'marker')];
  expect(spawnSync(process.execPath, args, { cwd: projectRoot, encoding: 'utf8' }).stdout).toBe('1 2\n');
});
