import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { jupyterClient } from '../../scripts/notebooks/jupyter.mts';
import { projectRoot, scratchFolder } from '../support/files';

const JOB = `
  const { output } = await generateLogs({ scenario: 'eedigi', devices: 2 });
  const extra = 1;
  const out = await mapreduce(output, (_, log) => keyval(log.col('id'), 1), (id, ones) => keyval(id, ones.length + extra));
  console.log((await fromDfs(out)).pairs().join(' '));`;
const NAMES = '{ fromDfs, generateLogs, keyval, mapreduce }';
const ANSWER = 'id001,4001 id002,4001';

const RUN_CELL = `
import sys, nbformat, nbclient
notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(sys.argv[1])])
nbclient.NotebookClient(notebook, kernel_name='tsmr', timeout=120).execute()
print(''.join(output.get('text', '') for output in notebook.cells[0].outputs))`;

/** Runs commands in a new project, as a user's shell would: without what `npm run` adds to the environment. */
function shellIn(folder, binFolders = []) {
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache))|VITEST|NODE_ENV)/.test(name),
  );
  const path = process.env.PATH.split(delimiter).filter((entry) => !entry.includes('node_modules'));
  const env = {
    ...Object.fromEntries(own),
    PATH: [...binFolders, ...path].join(delimiter),
    TSMR_HOME: join(folder, 'home'),
    JUPYTER_PATH: join(folder, 'jupyter', 'share', 'jupyter'),
  };
  return (command, ...args) => execFileSync(command, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
}

function expectCommandAndKernel(shell, folder) {
  expect(shell('tsmr', 'demo')).toMatch(/planted/i);
  shell('tsmr', 'install', '--prefix', join(folder, 'jupyter'));
  expect(shell(jupyterClient().python, '-c', RUN_CELL, JOB)).toContain(ANSWER);
}

function expectScripts(shell, folder) {
  writeFileSync(join(folder, 'job.cjs'), `const ${NAMES} = require('tsmr');\n(async () => {${JOB}})();`);
  writeFileSync(join(folder, 'job.mjs'), `import ${NAMES} from 'tsmr';${JOB}`);
  expect([shell('node', 'job.cjs'), shell('node', 'job.mjs')]).toEqual([`${ANSWER}\n`, `${ANSWER}\n`]);
}

const source = scratchFolder();
let packed = null;

beforeAll(() => {
  // Packing builds anew, so it is done in a copy, and of the committed files only.
  execFileSync('git', ['clone', '--quiet', projectRoot, join(source, 'clone')]);
  const output = shellIn(source)('npm', 'pack', '--json', `git+${pathToFileURL(join(source, 'clone'))}`);
  [packed] = JSON.parse(output.slice(output.search(/^\[$/m)));
});

it('packs only what it needs, and depends on nothing outside the registry', () => {
  const needed =
    /^(dist\/(src|data-gen)\/.*\.(js|d\.ts|wasm|py|pack)|notebooks\/[^/]*\.ipynb|package\.json|README\.md)$/;
  expect(packed.files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);
  const { packages } = JSON.parse(readFileSync(join(projectRoot, 'package-lock.json'), 'utf8'));
  const shipped = Object.entries(packages).filter(([path, { dev, devOptional }]) => path && !dev && !devOptional);
  const ranges = shipped.flatMap(([, entry]) => Object.values(entry.dependencies ?? {}));
  expect(ranges.length).toBeGreaterThan(0);
  expect(ranges.filter((range) => /\/\/|^git/.test(range))).toEqual([]);
});

describe('installed', () => {
  it.each([
    ['the packed file', () => join(source, packed.filename)],
    ['a git URL', () => `git+${pathToFileURL(join(source, 'clone'))}`],
  ])('works in a project, from %s', (_name, spec) => {
    const folder = scratchFolder();
    const shell = shellIn(folder, [join(folder, 'node_modules', '.bin')]);
    shell('npm', 'install', '--no-audit', spec());
    expectScripts(shell, folder);
    expectCommandAndKernel(shell, folder);
  });

  it('works globally, in a folder without packages', () => {
    const [prefix, folder] = [scratchFolder(), scratchFolder()];
    mkdirSync(join(prefix, 'lib'));
    const shell = shellIn(folder, [join(prefix, 'bin')]);
    shell('npm', 'install', '--no-audit', '--global', '--prefix', prefix, join(source, packed.filename));
    expectCommandAndKernel(shell, folder);
  });
});
