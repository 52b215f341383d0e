import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { projectRoot } from './files';

export const commandPath = join(projectRoot, 'dist/src/cli/main.js');

/** Runs the `tsmr` command to its end: `{ status, stdout, stderr }`. */
export const runCommand = (args, options = {}) =>
  spawnSync(process.execPath, [commandPath, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
