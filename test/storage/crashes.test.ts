import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { dfs, fromDfs, mapreduce } from 'tsmr';
import { beforeEach, expect, it } from 'vitest';
import { runCommand } from '../support/command';
import { projectRoot, scratchFolder } from '../support/files';
import { freshStore, runScript, scriptArguments, strayReplicas } from './support';

const KILLS = Number(process.env.TSMR_KILLS ?? 8);

beforeEach(() => void freshStore());

/** Opening the store is what clears the leftovers of a process that has ended. */
async function expectNothingLeftOver() {
  expect(runCommand(['fsck', '/']).stdout).toMatch(/Under-replicated blocks:\t0\n[\s\S]* is HEALTHY/);
  expect(await strayReplicas()).toEqual([]);
  expect(await dfs.ls('/.staging')).toEqual([]);
}

async function storedText() {
  const files = (await dfs.ls('/', { recursive: true })).filter(({ isFolder }) => !isFolder);
  return Object.fromEntries(
    await Promise.all(files.map(async ({ path }) => [path.slice('hdfs://'.length), await dfs.cat(path)])),
  );
}

/** Runs the steps in turn, and prints a dot for each that has returned. */
async function runSteps({ configure, dfs, mapreduce, simulated, text }, steps) {
  configure({ fileSystem: simulated({ blockSize: 20_000 }) });
  for (const { name, path, to, line, lines } of steps) {
    if (name === 'put') await dfs.write(path, line.repeat(lines), { overwrite: true });
    if (name === 'append') await dfs.append(path, line.repeat(lines));
    if (name === 'rename') await dfs.mv(path, to, { overwrite: true });
    if (name === 'job') {
      await mapreduce(`hdfs://${path}`, null, null, {
        output: 'hdfs:///out',
        overwrite: true,
        inputFormat: text(),
        outputFormat: text(),
        workers: 1,
      });
    }
    require('node:fs').writeSync(1, '.');
  }
}

function afterStep(files, { name, path, to, line, lines }) {
  const { [path]: old = '', ...others } = files;
  if (name === 'rename') return { ...others, [to]: old };
  if (name === 'job') return { ...files, '/out/_SUCCESS': '', '/out/part': old };
  return { ...files, [path]: (name === 'append' ? old : '') + line.repeat(lines) };
}

function joinParts(files) {
  const joined = {};
  for (const [path, text] of Object.entries(files)) {
    const name = path.replace(/part-.*/, 'part');
    joined[name] = (joined[name] ?? '') + text;
  }
  return joined;
}

it(
  `loses nothing acknowledged and shows nothing partial, killed at ${KILLS} moments`,
  async () => {
    const path = fc.constantFrom('/a', '/b', '/c');
    const step = fc.record({
      name: fc.constantFrom('put', 'append', 'rename', 'job'),
      path,
      to: path,
      lines: fc.integer({ min: 1, max: 4000 }),
    });
    const rounds = await fc.sample(
      fc.tuple(fc.noBias(fc.nat(60)), fc.array(step, { minLength: 300, maxLength: 300 })),
      {
        seed: 5,
        numRuns: KILLS,
      },
    );
    const interrupted = {};
    let files = {};
    for (const [round, [delay, drawn]] of rounds.entries()) {
      const states = [files];
      const steps = drawn.map((each, index) => {
        const name = index === 0 ? 'put' : index === 1 ? 'job' : each.name;
        const path = index === 1 ? drawn[0].path : each.path;
        const possible = {
          ...each,
          path,
          name: path in states[index] ? name : 'put',
          line: `round ${round} step ${index}\n`,
        };
        states.push(afterStep(states[index], possible));
        return possible;
      });
      const child = spawn(process.execPath, scriptArguments(runSteps, steps), { stdio: ['ignore', 'pipe', 'inherit'] });
      const closed = once(child, 'close');
      let done = 0;
      // The first job loads the engine, which would take most of the kills.
      const warm = new Promise((resolve) =>
        child.stdout.on('data', (dots) => {
          done += dots.length;
          if (done >= 2) resolve(null);
        }),
      );
      await Promise.race([warm, closed]);
      await sleep(delay);
      child.kill('SIGKILL');
      expect((await closed)[1]).toBe('SIGKILL');

      // A commit that the kill cut short can come into view only when the next writer takes the lock, so look twice.
      const seen = joinParts(await storedText());
      await dfs.mkdir('/');
      files = joinParts(await storedText());
      const outcomes = [seen, files].map((found) =>
        [done, done + 1].findIndex((at) => isDeepStrictEqual(states[at], found)),
      );
      expect(['0,0', '0,1', '1,1'], `round ${round}, during ${steps[done].name}`).toContain(outcomes.join());
      interrupted[steps[done].name] = (interrupted[steps[done].name] ?? 0) + 1;
    }
    await expectNothingLeftOver();
    if (KILLS >= 100) expect(Object.keys(interrupted).sort()).toEqual(['append', 'job', 'put', 'rename']);
  },
  15_000 * KILLS,
);

it('serves four processes that write at once, from the making of the store on', async () => {
  const write = async ({ dfs }, id) => {
    const won = [];
    for (let index = 0; index < 25; index++) {
      await dfs.write(`/draft/${id}`, `${id}:${index} `.repeat(3000), { blockSize: 4096 });
      await dfs.mv(`/draft/${id}`, `/own/${id}-${index}`);
      await dfs.append('/log', `${id}:${index}\n`);
      await dfs.write(`/race/${index}`, `${id}`).then(
        () => won.push(index),
        (error) => error.code === 'ALREADY_EXISTS' || Promise.reject(error),
      );
    }
    console.log(JSON.stringify(won));
  };
  const winners = (await Promise.all([0, 1, 2, 3].map((id) => runScript(write, id)))).map((text) => JSON.parse(text));
  const files = await storedText();
  expect(winners.flat()).toHaveLength(25);
  for (const [id, won] of winners.entries()) {
    const lines = Array.from({ length: 25 }, (_, index) => `${id}:${index}`);
    expect(files['/log'].split('\n').filter((line) => line.startsWith(`${id}:`))).toEqual(lines);
    expect(lines.every((line, index) => files[`/own/${id}-${index}`] === `${line} `.repeat(3000))).toBe(true);
    expect(won.map((index) => files[`/race/${index}`])).toEqual(won.map(() => `${id}`));
  }
  await expectNothingLeftOver();
});

// A private mount namespace gives any user a small disk that goes away with the process.
const onSmallDisk = (folder, command) =>
  spawnSync('unshare', ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=6m none "$0" && exec "$@"', folder, ...command], {
    encoding: 'utf8',
  });

it.skipIf(onSmallDisk(scratchFolder(), ['true']).status !== 0)(
  'keeps what it has on a full disk, and can make room',
  () => {
    const fillDisk = async ({ dfs, mapreduce, text }) => {
      const { appendFileSync, rmSync } = require('node:fs');
      const outcome = (promise) =>
        promise.then(
          () => 'done',
          (error) => `${error.code}: ${error.message}`,
        );
      const kept = 'a line\n'.repeat(140_000);
      const large = Buffer.alloc(2 ** 21);
      await dfs.write('/kept', kept);
      const failures = [
        await outcome(dfs.write('/new', large)),
        await outcome(dfs.write('/kept', large, { overwrite: true })),
        await outcome(dfs.append('/kept', large.subarray(2 ** 20))),
        await outcome(
          mapreduce('hdfs:///kept', null, null, { output: 'hdfs:///out', inputFormat: text(), outputFormat: text() }),
        ),
      ];
      const filler = `${process.env.TSMR_HOME}/filler`;
      try {
        for (;;) appendFileSync(filler, Buffer.alloc(4096));
      } catch {}
      let made = 0;
      while ((await outcome(dfs.mkdir(`/many/${'x'.repeat(200)}${made}`))) === 'done') made++;
      failures.push(await outcome(dfs.mkdir(`/many/${'x'.repeat(200)}${made}`)));
      const foldersKept = made === 0 || (await dfs.ls('/many')).length === made;
      const intact = (await dfs.cat('/kept')) === kept && (await dfs.fsck()).health === 'healthy';
      const names = (await dfs.ls('/')).map(({ path }) => path).filter((path) => !path.endsWith('many'));
      await dfs.rm('/kept', { skipTrash: true });
      console.log(
        JSON.stringify({ failures, foldersKept, intact, names, afterwards: await outcome(dfs.write('/new', 'fits')) }),
      );
      rmSync(filler);
    };
    const { stdout, stderr } = onSmallDisk(process.env.TSMR_HOME, [process.execPath, ...scriptArguments(fillDisk)]);
    expect(JSON.parse(stdout || JSON.stringify(stderr))).toEqual({
      failures: Array(5).fill(expect.stringMatching(/^STORAGE: .*no space left on device/)),
      foldersKept: true,
      intact: true,
      names: ['hdfs:///kept'],
      afterwards: 'done',
    });
  },
);

it('leaves nothing locked or behind when workers are terminated as they write', async () => {
  await dfs.write('/in', 'x\n');
  for (const delay of [0, 3, 11]) {
    const controller = new AbortController();
    const endless = async function* () {
      await dfs.write(`/started-${delay}`, 'x');
      for (;;) yield [null, 'a line'.repeat(50_000)];
    };
    const job = mapreduce('hdfs:///in', endless, null, { output: 'hdfs:///out', signal: controller.signal }).catch(
      (error) => error,
    );
    while ((await strayReplicas()).length === 0 || !(await dfs.exists(`/started-${delay}`))) {
      expect(await Promise.race([job, sleep(2)])).toBeUndefined();
    }
    await sleep(delay);
    controller.abort();
    expect(await job).toMatchObject({ code: 'CANCELLED' });
    expect([await dfs.exists('/out'), await strayReplicas()]).toEqual([false, []]);
  }
});

it.each(['exit', 'SIGKILL'])('keeps a temporary dataset, in one copy, until its process ends by %s', async (end) => {
  const hold = async ({ toDfs }) => {
    console.log((await toDfs([1, 2, 3])).path);
    process.stdin.resume();
  };
  const child = spawn(process.execPath, scriptArguments(hold));
  const path = String((await Promise.race([once(child.stdout, 'data'), once(child, 'close')]))[0]).trim();
  await runScript(({ toDfs }) => toDfs([4]));
  await dfs.stopNode(1);
  expect((await dfs.ls(path)).map(({ replication }) => replication)).toEqual([1, 1]);
  expect([...(await fromDfs(path)).values]).toEqual([1, 2, 3]);

  if (end === 'exit') child.stdin.end();
  else child.kill('SIGKILL');
  await once(child, 'close');
  if (end === 'SIGKILL') await runScript(({ toDfs }) => toDfs([4]));
  expect(await dfs.exists(path)).toBe(false);
});

it('clears what a crash left beside a local output, and puts back what an overwrite had moved aside', async () => {
  const folder = scratchFolder();
  const crash = async (_, { folder, projectRoot }) => {
    const fs = require('node:fs');
    const { localDisk } = require(`${projectRoot}/dist/src/storage/local/local-disk`);
    fs.mkdirSync(`${folder}/out/old`, { recursive: true });
    const staged = await localDisk.temporaryFolder({ renameTo: `${folder}/out` });
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => (from === staged ? process.kill(process.pid, 'SIGKILL') : rename(from, to));
    await localDisk.rename(staged, `${folder}/out`, { overwrite: true });
  };
  await expect(runScript(crash, { folder, projectRoot })).rejects.toMatchObject({ signal: 'SIGKILL' });
  expect(existsSync(join(folder, 'out'))).toBe(false);
  await runScript(({ toDfs }) => toDfs([4]));
  expect(readdirSync(folder, { recursive: true })).toEqual(['out', 'out/old']);
});
