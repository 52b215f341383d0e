import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { TsmrError } from '../common/errors';
import { pythonEnvironment } from '../common/python';
import { environmentWithKernel, KERNEL_NAME } from '../notebook/kernelspec';
import { tsmrHome } from '../storage/home';

const TUTORIALS = join(__dirname, '../../../notebooks');
const LAB = 'jupyter-lab';

function findLab(): string {
  if (spawnSync(LAB, ['--version']).status === 0) return LAB;
  return join(pythonEnvironment(join(tsmrHome(), 'jupyterlab'), ['jupyterlab']).bin, LAB);
}

/** The user works on copies, which are never overwritten. */
function tutorialArguments(): string[] {
  const folder = join(tsmrHome(), 'notebooks');
  cpSync(TUTORIALS, folder, { recursive: true, force: false });
  return [`--ServerApp.root_dir=${folder}`, '--LabApp.default_url=/lab/tree/tour.ipynb'];
}

function folderArguments(folder: string): string[] {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [`--ServerApp.root_dir=${folder}`];
  throw new TsmrError('NOT_FOUND', `There is no folder '${folder}'. Leave it out to open the tutorials.`);
}

export function define(command: Command): void {
  command
    .usage('[folder] [options of JupyterLab]')
    .argument('[folder...]', 'the folder to open in place of the tutorials')
    .allowUnknownOption()
    .addHelpText('after', '\nOther options, such as --port 9000 or --no-browser, go to JupyterLab.')
    .action(async (words: string[]) => {
      const hasFolder = words.length > 0 && !words[0].startsWith('-');
      const place = hasFolder ? folderArguments(words[0]) : tutorialArguments();
      const args = [
        ...place,
        `--MappingKernelManager.default_kernel_name=${KERNEL_NAME}`,
        ...words.slice(Number(hasFolder)),
      ];
      const lab = spawn(findLab(), args, { stdio: 'inherit', env: environmentWithKernel(join(tsmrHome(), 'jupyter')) });
      // The terminal sends Ctrl-C to JupyterLab too, which asks before it stops.
      process.on('SIGINT', () => process.stdin.isTTY || lab.kill()).on('SIGTERM', () => lab.kill());
      const [code] = await once(lab, 'exit');
      process.exitCode = code ?? 1;
    });
}
