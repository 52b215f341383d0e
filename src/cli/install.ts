import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { TsmrError } from '../common/errors';
import { printable } from '../common/printable';
import { installKernel, userDataFolder } from '../notebook/kernelspec';
import { printLine } from './output';

interface InstallFlags {
  readonly sysPrefix?: boolean;
  readonly prefix?: string;
}

function pythonPrefix(): string {
  const python = process.env.PYTHON ?? (process.platform === 'win32' ? 'python' : 'python3');
  const { status, stdout } = spawnSync(python, ['-c', 'import sys; print(sys.prefix)'], { encoding: 'utf8' });
  if (status === 0) return stdout.trim();
  const message = `--sys-prefix needs \`${python}\`, which did not run. Activate the environment, or use --prefix.`;
  throw new TsmrError('MISSING_DEPENDENCY', message);
}

export function define(command: Command): void {
  command
    .addOption(new Option('--user', 'for every Jupyter that you run (the default)').conflicts(['sysPrefix', 'prefix']))
    .addOption(new Option('--sys-prefix', 'for the active Python or conda environment').conflicts('prefix'))
    .option('--prefix <folder>', 'in <folder>/share/jupyter/kernels')
    .action(({ sysPrefix, prefix }: InstallFlags) => {
      const root = sysPrefix ? pythonPrefix() : prefix;
      const folder = installKernel(root === undefined ? userDataFolder() : join(root, 'share/jupyter'));
      printLine(`Installed the tsmr kernel in ${printable(folder)}`);
    });
}
