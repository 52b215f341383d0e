import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { Frame } from 'tsmr';
import { describe, expect, test, vi } from 'vitest';
import { COMMANDS } from '#dist/src/cli/commands';
import { setRunningFlags, withFlagHints } from '#dist/src/cli/flag-hints';
import { parseSize } from '#dist/src/cli/flag-values';
import { printFrame } from '#dist/src/cli/output';
import { showProgress } from '#dist/src/cli/progress-bar';
import { jobEvents } from '#dist/src/job/events';
import { commandPath, runCommand } from '../support/command';
import { scratchFolder } from '../support/files';

function start(args) {
  const child = spawn(process.execPath, [commandPath, ...args]);
  const stderr = child.stderr.toArray().then((chunks) => chunks.join(''));
  return { child, ended: once(child, 'exit').then(async ([status]) => ({ status, stderr: await stderr })) };
}

describe('tsmr', () => {
  test.each(Object.keys(COMMANDS))('%s --help prints its usage', (name) => {
    expect(runCommand([name, '--help'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/usage/i) });
  });

  test.each([
    [['corelate'], /Did you mean correlate/],
    [['generate'], /name one output folder/],
    [['generate', 'logs', '--rows', 'many'], /It must be a number/],
    [['generate', 'logs', '--rows', '0'], /^tsmr: `rows` \(--rows\) must be a whole number[^\n]*\n$/],
  ])('%j is a usage error', (args, message) => {
    const result = runCommand(args, { cwd: scratchFolder() });
    expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('reports a failure in one line that cannot drive the terminal', () => {
    const folder = join(scratchFolder(), '\x1b[2J');
    expect(runCommand(['generate', folder, '--rows', '5']).stdout).toContain('\\u001b[2J');
    const { status, stderr } = runCommand(['generate', folder]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^tsmr: Output .*\\u001b\[2J already exists[^\n]*\n$/)]);
  });

  test('names the Node that it needs', () => {
    const older = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.1.0" })';
    const { stderr } = spawnSync(process.execPath, ['--import', older, commandPath, 'demo'], { encoding: 'utf8' });
    expect(stderr).toContain('tsmr needs Node 26 or later');
  });

  test('ends quietly when its reader closes the pipe', async () => {
    const args = ['--scenario', 'fleet', '--devices', '30', '--rows', '1', '--json'];
    const { child, ended } = start(['generate', join(scratchFolder(), 'logs'), ...args]);
    child.stdout.destroy();
    expect(await ended).toEqual({ status: 0, stderr: '' });
  });

  test('hears Ctrl-C while it prints a long result', async () => {
    const logs = join(scratchFolder(), 'logs');
    runCommand(['generate', logs, '--scenario', 'eedigi']);
    const { child, ended } = start(['rolling', logs, '--window', '50']);
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    child.stdout.resume();
    expect(await ended).toEqual({ status: 130, stderr: expect.stringMatching(/tsmr: Cancelled\.\n$/) });
  });

  test('leaves nothing behind after Ctrl-C', async () => {
    const parent = scratchFolder();
    const { child, ended } = start(['generate', join(parent, 'logs'), '--rows', '5e6']);
    await vi.waitUntil(() => readdirSync(parent, { recursive: true }).length > 1, 20_000);
    child.kill('SIGINT');
    expect(await ended).toEqual({ status: 130, stderr: 'tsmr: Cancelled.\n' });
    expect(readdirSync(parent)).toEqual([]);
  });
});

test('generate --json prints the files and the truth', () => {
  const output = join(scratchFolder(), 'logs');
  const { stdout } = runCommand(['generate', '--output', output, '--scenario', 'eedigi', '--devices', '1', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ files: [join(output, 'TESTdataid001.csv')], truth: { device: 'id001' } });
});

test('demo finds what it planted', () => {
  const { status, stdout } = runCommand(['demo', '--seed', '7']);
  const [planted, found] = [/^planted +(\S+ +\S+)/m, /^found +(\S+ +\S+).*significant$/m].map(
    (line) => line.exec(stdout)[1],
  );
  expect([status, found]).toEqual([0, planted]);
  const { truth, findings } = JSON.parse(runCommand(['demo', '--json']).stdout);
  expect(findings).toMatchObject([{ group: truth.device, a: 'reference', b: truth.signal }]);
});

test('the progress bar spares a short job, and is wiped after a long one', () => {
  const written = [];
  showProgress({ write: (text) => written.push(text), clearLine: () => written.push('wiped') });
  const progress = { name: 'job', phase: 'map', mapDone: 0.5, reduceDone: null, bytesRead: 9e8, status: '\x07' };
  for (const elapsedMs of [50, 3000]) {
    jobEvents.emit('progress', { ...progress, elapsedMs });
    jobEvents.emit('end', {});
  }
  expect(written).toEqual([expect.stringMatching(/job █{12}░{12} map 50% · 300 MB\/s · 3 s left · \\u0007/), 'wiped']);
});

test('sizes are read in powers of 1,024', () => {
  expect(['512', '64KB', '256m', '1.5 GiB'].map(parseSize)).toEqual([512, 65_536, 2 ** 28, 1.5 * 2 ** 30]);
  expect(() => parseSize('12 apples')).toThrow(/must be a size/);
});

test.each([
  ['`maxLag`', ' (--max-lag)'],
  ["`onBadRow: 'skip'`", ' (--on-bad-row skip)'],
  ['`inputFormat: csv({ missing: [-200, 9999] })`', ' (--missing -200,9999)'],
  ['`quote: null`', ' (--no-quote)'],
  ['`by: null`', ' (--pool)'],
  ['`nEff`', ''],
])('a message that names %s gains the flag', (mention, hint) => {
  const flags = ['--max-lag <n>', '--on-bad-row <a>', '--missing <l>', '--quote <c>', '--no-quote', '--pool'];
  setRunningFlags(flags.map((flag) => new Option(flag)));
  expect(withFlagHints(`Try ${mention}.`)).toBe(`Try ${mention}${hint}.`);
});

describe('a result that is printed in parts', () => {
  const rows = Array.from({ length: 180_000 }, (_, row) => ({ row, name: `n${row % 7}` }));
  async function printed(flags, isTTY) {
    const parts = [];
    const stream = { isTTY, write: (text) => parts.push(text) };
    const spies = ['stdout', 'stderr'].map((name) => vi.spyOn(process, name, 'get').mockReturnValue(stream));
    await printFrame(Frame.from(rows), flags);
    for (const spy of spies) spy.mockRestore();
    return parts.join('');
  }

  test('has every row once', async () => {
    expect(JSON.stringify(JSON.parse(await printed({ json: true }, true))) === JSON.stringify(rows)).toBe(true);
    const lines = (await printed({}, false)).replace(/^ +/gm, '').trimEnd().split('\n').slice(2);
    expect(lines.join() === rows.map(({ row, name }) => `${row}  ${name}`).join()).toBe(true);
  });

  test('does not flood a terminal', async () => {
    const text = await printed({}, true);
    expect(text.split('\n').length).toBeLessThan(1010);
    expect(text).toMatch(/179999 {2}n1\n180,000 rows.*\nnote: The middle/);
  });
});
