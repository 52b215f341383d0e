// Each compiler spells references to outer variables and imports in its own way.
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { projectRoot, writeFiles } from '../support/files';

const modules = join(projectRoot, 'node_modules');

const HELPER = `let offset = 0;
console.log('helper loaded');
export function setOffset(value) { offset = value; }
export const shifted = (x) => x + offset;
export default class Scale { constructor(k) { Object.assign(this, { k }); } apply(x) { return x * this['k']; } }
`;

const program = (helper) => `import { basename } from 'node:path';
import * as statistics from 'simple-statistics';
import { mean } from 'simple-statistics';
import { Frame, fromDfs, keyval, mapreduce } from 'tsmr';
import { stamp } from 'esm-only';
import Scale, { setOffset, shifted } from '${helper}';

const limit = 2;
const scale = new Scale(10);
function check(x) {
  if (x > limit) throw new RangeError('too large');
}
async function main() {
  setOffset(100);
  const input = Frame.from({ v: [1, 2, 3] });
  const out = await mapreduce(input, async (_, log) => {
    const v = log.col('v').toArray();
    const { min } = await import('simple-statistics');
    return keyval(basename('/a/k'), [mean(v), statistics.max(v), shifted(limit), scale.apply(1), stamp(), min(v)]);
  });
  console.log(JSON.stringify((await fromDfs(out)).pairs().map(([, value]) => value)));
  await mapreduce(input, () => check(3)).catch((error) => console.log(error.stack));
  await mapreduce(input, () => keyval(late)).catch((error) => console.log(error.message));
  const late = 1;
}
main();
`;

function project(files) {
  const folder = writeFiles({
    ...files,
    // Its own state changes, which is a package's own business.
    'node_modules/esm-only/index.js': 'let calls = 0; export const stamp = () => Math.sign(++calls);',
    'node_modules/esm-only/package.json': '{ "type": "module", "exports": "./index.js" }',
  });
  symlinkSync(projectRoot, join(folder, 'node_modules/tsmr'));
  symlinkSync(join(modules, 'simple-statistics'), join(folder, 'node_modules/simple-statistics'));
  return folder;
}

async function expectToWork(cwd, args, place) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd });
  expect(stdout).toContain('[2,3,102,10,1,1]');
  expect(stdout.match(/helper loaded/g)).toHaveLength(1);
  expect(stdout).toMatch(place);
  expect(stdout).toContain('uses `late`, which has no value yet');
  expect(stderr).toBe('');
}

const tsx = join(modules, 'tsx/dist/cli.mjs');

test.concurrent.each(['mjs', 'mts'])('plain ES modules, as .%s', async (extension) => {
  const folder = project({ [`main.${extension}`]: program(`./helper.${extension}`), [`helper.${extension}`]: HELPER });
  await expectToWork(folder, [`main.${extension}`], /at check \(.*main\.m[jt]s:11:24\)/);
});

test.concurrent.each(['mts', 'ts'])('tsx, as .%s', async (extension) => {
  const folder = project({ [`main.${extension}`]: program(`./helper.${extension}`), [`helper.${extension}`]: HELPER });
  await expectToWork(folder, [tsx, `main.${extension}`], /at check \(.*main\.m?ts:11:24\)/);
});

test.concurrent('tsc to CommonJS, with source maps', async () => {
  const folder = project({ 'main.ts': program('./helper'), 'helper.ts': HELPER });
  const flags = ['--noCheck', '--module', 'commonjs', '--target', 'es2022', '--sourceMap', '--outDir', 'out'];
  execFileSync(process.execPath, [join(modules, 'typescript/bin/tsc'), ...flags, 'main.ts'], { cwd: folder });
  expect(readFileSync(join(folder, 'out/main.js'), 'utf8')).toContain('simple_statistics_1');
  await expectToWork(folder, ['out/main.js'], /at check \(.*main\.ts:11:24\)/);
});

test.concurrent('node -e', async () => {
  const code = `const { Frame, fromDfs, keyval, mapreduce } = require('tsmr');
const helper = require('./helper.js');
var two = 2;
function check(x) { if (x > two) throw new RangeError('too large'); }
helper.setOffset(100);
const input = Frame.from({ v: [1] });
const map = () => keyval('k', [two, require('simple-statistics').max([3]), helper.shifted(2), 10, 1, os.EOL.length]);
mapreduce(input, map).then(fromDfs).then((out) => console.log(JSON.stringify(out.pairs().map((pair) => pair[1]))))
  .then(() => mapreduce(input, () => check(3))).catch((error) => console.log(error.stack));
mapreduce(input, () => keyval(late)).catch((error) => console.log(error.message));
const late = 1;`;
  const helper = `let offset = 0; console.log('helper loaded');
module.exports = { setOffset(value) { offset = value; }, shifted: (x) => x + offset };`;
  await expectToWork(project({ 'helper.js': helper }), ['-e', code], /at check \(\[eval\]:4:/);
});
