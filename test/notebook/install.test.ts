import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { jupyterClient } from '../../scripts/notebooks/jupyter.mts';
import { runCommand } from '../support/command';
import { scratchFolder, writeFile } from '../support/files';

const { python } = jupyterClient();
const FIND = "from jupyter_client.kernelspec import get_kernel_spec; print(get_kernel_spec('tsmr').resource_dir)";

test.each([
  ['by default', {}],
  ['under XDG_DATA_HOME', { XDG_DATA_HOME: scratchFolder() }],
  ['under JUPYTER_DATA_DIR', { JUPYTER_DATA_DIR: scratchFolder() }],
])('install puts the kernel where Jupyter finds it %s', (_, variables) => {
  const env = { HOME: scratchFolder(), ...variables };
  const { stdout } = runCommand(['install'], { env });
  const found = execFileSync(python, ['-c', FIND], { env, encoding: 'utf8' }).trim();
  expect(stdout).toContain(found);
  expect(existsSync(join(found, 'plotly.min.js'))).toBe(true);
});

test('install takes a prefix, or that of the active Python', () => {
  const [prefix, venv] = [scratchFolder(), scratchFolder()];
  execFileSync(python, ['-m', 'venv', '--without-pip', venv]);
  runCommand(['install', '--prefix', prefix]);
  runCommand(['install', '--sys-prefix'], { env: { PATH: join(venv, 'bin') } });
  for (const root of [prefix, venv])
    expect(existsSync(join(root, 'share/jupyter/kernels/tsmr/kernel.json'))).toBe(true);
});

test('install and lab say what is wrong', () => {
  const file = writeFile('file', '');
  expect(runCommand(['install', '--prefix', file]).stderr).toMatch(/Cannot install the kernel in .*--prefix/);
  expect(runCommand(['install', '--user', '--prefix', dirname(file)]).stderr).toMatch(/cannot be used with/);
  expect(runCommand(['lab', file]).stderr).toMatch(/There is no folder/);
});
