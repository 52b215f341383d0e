import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { TsmrError } from '../common/errors';

export const KERNEL_NAME = 'tsmr';

export const KERNEL_METADATA = { name: KERNEL_NAME, display_name: 'TypeScript (tsmr)', language: 'typescript' };

const LOGO =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64"><rect width="64" height="64" rx="10" fill="#3178c6"/>' +
  '<path d="M8 32q8-32 16 0t16 0 16 0" fill="none" stroke="#fff" stroke-width="5" stroke-linecap="round"/></svg>';

/** Where Jupyter looks for this user's kernels, by the rules of `jupyter_core.paths.jupyter_data_dir`. */
export function userDataFolder(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return JUPYTER_DATA_DIR;
  if (process.platform === 'darwin') return join(homedir(), 'Library/Jupyter');
  if (process.platform === 'win32' && APPDATA) return join(APPDATA, 'jupyter');
  return join(XDG_DATA_HOME || join(homedir(), '.local/share'), 'jupyter');
}

/** Registers the kernel in one of Jupyter's data folders, and gives the folder that it made there. */
export function installKernel(dataFolder: string): string {
  const folder = resolve(dataFolder, 'kernels', KERNEL_NAME);
  const { display_name, language } = KERNEL_METADATA;
  // Node's checks would end the kernel once an interrupt has cut a callback short.
  const argv = [
    process.execPath,
    '--no-force-async-hooks-checks',
    join(__dirname, 'kernel/main.js'),
    '{connection_file}',
  ];
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'kernel.json'), `${JSON.stringify({ argv, display_name, language }, null, 2)}\n`);
    writeFileSync(join(folder, 'logo-svg.svg'), LOGO);
    // Jupyter serves the files of this folder, so plots are live without a network.
    copyFileSync(require.resolve('plotly.js-dist-min'), join(folder, 'plotly.min.js'));
  } catch (cause) {
    const message = `Cannot install the kernel in ${folder}: ${(cause as Error).message}. Choose another place with --prefix.`;
    throw new TsmrError('STORAGE', message, { cause });
  }
  return folder;
}

/** The environment in which a Jupyter finds the kernel, without its being registered for the user. */
export function environmentWithKernel(dataFolder: string): NodeJS.ProcessEnv {
  installKernel(dataFolder);
  return { ...process.env, JUPYTER_PATH: [dataFolder, process.env.JUPYTER_PATH].filter(Boolean).join(delimiter) };
}
