import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { TsmrError } from './errors';

const WINDOWS = process.platform === 'win32';

export interface PythonEnvironment {
  /** The interpreter. */
  readonly python: string;
  /** The folder of the interpreter and of the programs that packages install. */
  readonly bin: string;
}

function run(program: string, args: string[], need: string): void {
  const { status, error } = spawnSync(program, args, { stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  const message = `\`${[program, ...args].join(' ')}\` failed${error ? ` (${error.message})` : ''}. ${need}`;
  throw new TsmrError('MISSING_DEPENDENCY', message, { cause: error });
}

/**
 * A virtual environment in `folder` that has `requirements`, made on first use. With `upgrade`, pip looks for newer
 * versions each time. `PYTHON` names the interpreter to make it with.
 */
export function pythonEnvironment(folder: string, requirements: readonly string[], upgrade = false): PythonEnvironment {
  const bin = resolve(folder, WINDOWS ? 'Scripts' : 'bin');
  const python = join(bin, WINDOWS ? 'python.exe' : 'python');
  // Written last, so that an interrupted set-up is taken up again.
  const receipt = join(folder, 'installed.txt');
  const installed = existsSync(receipt) ? readFileSync(receipt, 'utf8').split('\n') : [];
  if (!upgrade && requirements.every((requirement) => installed.includes(requirement))) return { python, bin };

  if (installed.length === 0) {
    process.stderr.write(`Setting up ${requirements.join(', ')} in ${folder}\n`);
    const base = process.env.PYTHON ?? (WINDOWS ? 'python' : 'python3');
    run(base, ['-m', 'venv', folder], 'Install Python 3.15 with its venv module, or set PYTHON to one.');
  }
  const install = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--upgrade', ...requirements];
  run(python, install, 'Check that pip can reach its package index.');
  writeFileSync(receipt, [...new Set([...installed, ...requirements])].join('\n'));
  return { python, bin };
}
