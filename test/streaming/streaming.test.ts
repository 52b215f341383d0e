import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dfs } from 'tsmr';
import { expect, it } from 'vitest';
import { hashBytes } from '#dist/src/mapreduce/streaming/key-fields';
import { commandPath, runCommand } from '../support/command';
import { projectRoot, writeFiles } from '../support/files';
import { WORD_COUNT } from '../support/word-count';

const fixture = (name) => readFileSync(join(projectRoot, 'test/fixtures/streaming', name), 'utf8');
const { cases } = JSON.parse(fixture('hadoop-runs.json'));
const scripts = { 'mapper.py': fixture('mapper.py'), 'reducer.py': fixture('reducer.py') };

/** Runs a job from `in` to `out` in a folder of these files. */
function stream(files, ...args) {
  const folder = writeFiles({ ...scripts, ...files });
  const { status, stdout, stderr } = runCommand(['streaming', ...args, '-input', 'in', '-output', 'out'], {
    cwd: folder,
  });
  const names = existsSync(join(folder, 'out')) ? readdirSync(join(folder, 'out')) : [];
  const output = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, 'out', name), 'latin1')]));
  return { status, stdout, stderr, output, folder };
}

it.each(cases)("gives Hadoop's files: $name", ({ input, args, output }) => {
  const run = stream({ in: Buffer.from(input, 'latin1') }, ...args);
  expect(run.output, run.stderr).toEqual(output);
});

it("hashes as Hadoop's Text does", () => {
  expect(['hello', '\xc3\xa9'].map((bytes) => hashBytes(bytes, 1))).toEqual([127791473, -1017]);
});

it('gives the counters of the published WordCount run, on hdfs:///', async () => {
  await dfs.write('/words', cases[0].input);
  const { stderr } = runCommand(
    ['streaming', ...cases[0].args, '-input', 'hdfs:///words', '-output', 'hdfs:///counts'],
    { cwd: writeFiles(scripts) },
  );
  // Hadoop's own name for this counter ends in a space.
  const lines = Object.values(WORD_COUNT.counters)
    .flatMap(Object.entries)
    .map(([name, value]) => `\t\t${name.replace('Maps', 'Maps ')}=${value}`);
  expect(stderr.split('\n')).toEqual(expect.arrayContaining(lines));
  expect(await dfs.cat('/counts/part-00000')).toBe(WORD_COUNT.output);
});

it('gives one result however the input is split and spilled', () => {
  const lines = Array.from({ length: 150_000 }, (_, row) => `k${(row * 7919) % 5003}\t${row}\n`);
  const key = (line) => line.slice(0, line.indexOf('\t'));
  const sorted = lines.toSorted((a, b) => (key(a) < key(b) ? -1 : Number(key(a) > key(b)))).join('');
  const plan = ['--split-size', '300KB', '--memory-limit', '1MB', '--json'];
  const { stdout, output } = stream({ in: lines.join('') }, '-mapper', 'cat', '-reducer', 'cat', ...plan);
  expect(output['part-00000'] === sorted).toBe(true);
  const counters = JSON.parse(stdout).counters['Map-Reduce Framework'];
  expect(counters).toMatchObject({
    'Map input records': 150_000,
    'Reduce output records': 150_000,
    'Reduce input groups': 5003,
  });
  expect(counters['Spilled Records']).toBeGreaterThan(0);
});

it('starts a mapper for each small file, whatever way the file is saved, and takes its reports', () => {
  const files = {
    'in/a': 'one\n',
    'in/b.gz': gzipSync('two\n'),
    'in/c': Buffer.from('\ufeffthree\r\n', 'utf16le'),
    'in/_skipped': 'no\n',
    'my script.sh': `#!/bin/sh
      echo "\${mapreduce_map_input_file##*/} $(cat) $WORDS"
      printf 'reporter:counter:Logs,files,2\\nreporter:counter:bad\\nreporter:status:busy\\nhello \\033[2J\\n' >&2`,
  };
  const { output, stderr } = stream(files, '-files', 'my script.sh#run', '-mapper', 'run', '-cmdenv', 'WORDS=x y');
  expect(output['part-00000']).toBe('a one x y\t\nb.gz two x y\t\nc three x y\t\n');
  expect(stderr).toContain('\tLogs\n\t\tfiles=6\n');
  expect(stderr).toContain('hello \\u001b[2J');
  expect(stderr).toContain('note: A reporter:counter line was dropped');
});

it('lets a mapper stop reading early', () => {
  const { output } = stream({ in: 'line\n'.repeat(200_000) }, '-mapper', 'head -1', '--split-size', '8MB');
  expect(output['part-00000']).toBe('line\t\n');
});

it.each([
  [
    ['-reducer', 'sh -c "cat; echo broken >&2; exit 3"'],
    1,
    /reducer .* exited with status 3\. Its standard error ends with:\nbroken/,
  ],
  [['-mapper', 'no-such-program'], 1, /mapper `no-such-program` could not start/],
  [['-mapper', 'sleep 60', '-D', 'mapreduce.task.timeout=100'], 1, /silent for 100 ms/],
  [['-files', 'gone.py'], 2, /Cannot ship gone.py/],
  [['-io', 'typedbytes'], 3, /-io typedbytes is not supported/],
  [['-archives', 'a.zip'], 3, /-archives is not supported/],
  [['-input', 'gone'], 5, /no file or folder .*gone/],
])('fails for %j, and leaves nothing', (args, status, message) => {
  const run = stream({ in: 'x\n' }, ...args);
  expect(run).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(readdirSync(run.folder)).toEqual(['in', 'mapper.py', 'reducer.py']);
});

it('refuses an output that exists', () => {
  expect(stream({ in: 'x\n', 'out/old': 'kept' })).toMatchObject({
    status: 4,
    stderr: expect.stringMatching(/Output directory .*out already exists\n$/),
    output: { old: 'kept' },
  });
});

it('ends its programs when it is cancelled', async () => {
  const folder = writeFiles({ in: 'x\n' });
  const args = ['streaming', '-input', 'in', '-output', 'out', '-mapper', 'sh -c "echo $$ >&2; exec sleep 60"'];
  const job = spawn(process.execPath, [commandPath, ...args], { cwd: folder });
  const pid = Number.parseInt((await once(job.stderr, 'data'))[0], 10);
  job.kill('SIGTERM');
  expect((await once(job, 'close'))[0]).toBe(6);
  await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
  expect(readdirSync(folder)).toEqual(['in']);
});

/** A process that has ended stays listed, as a zombie, until something collects it. */
function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}
