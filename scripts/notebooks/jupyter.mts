import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type PythonEnvironment, pythonEnvironment } from '#dist/src/common/python';
import { environmentWithKernel } from '#dist/src/notebook/kernelspec';
import { cachePath } from '../cache.mts';
import type { Notebook } from './notebook.mts';

const project = fileURLToPath(new URL('../..', import.meta.url));

/** Test files start side by side, so each sets up a draft of its own and the first to finish is kept. */
export function jupyterClient(): PythonEnvironment {
  const [folder, requirements] = [cachePath('python', 'jupyter-client'), ['nbclient']];
  if (!existsSync(folder)) {
    const draft = `${folder}.${process.pid}.draft`;
    pythonEnvironment(draft, requirements);
    if (!existsSync(folder)) renameSync(draft, folder);
    rmSync(draft, { recursive: true, force: true });
  }
  return pythonEnvironment(folder, requirements);
}

/** A working folder that is empty, and an environment with the kernel and a private store, all inside `root`. */
export function sandbox(root: string): { cwd: string; env: NodeJS.ProcessEnv } {
  const cwd = join(root, 'work');
  const TMPDIR = join(root, 'temporary');
  for (const folder of [cwd, TMPDIR]) mkdirSync(folder, { recursive: true });
  const env = environmentWithKernel(join(root, 'jupyter'));
  return { cwd, env: { ...env, TMPDIR, TSMR_HOME: join(root, 'home'), JUPYTER_RUNTIME_DIR: join(root, 'runtime') } };
}

const EXECUTE = `
import sys, nbformat, nbclient
notebook = nbformat.reads(sys.stdin.buffer.read().decode(), 4)
try:
    nbclient.NotebookClient(notebook, timeout=300, record_timing=False, coalesce_streams=True).execute()
except nbclient.exceptions.CellExecutionError as error:
    sys.exit(str(error))
sys.stdout.buffer.write(nbformat.writes(notebook).encode())
`;

function withoutMachinePaths(text: string, root: string): string {
  return (
    text
      .replaceAll(`${root}/work/`, '')
      .replaceAll(`${root}/work`, '.')
      .replaceAll(`${root}/temporary`, '$TMPDIR')
      .replaceAll(`${root}/home`, '$TSMR_HOME')
      .replaceAll(project, '')
      // A process's temporary folder is named after its host.
      .replace(/\/[^/\s"]+_\d+_\d+\//g, '/…/')
  );
}

/** Runs a notebook through nbclient, and gives its new text without this machine's paths. Rejects if a cell fails. */
export async function execute(notebook: Notebook): Promise<string> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'tsmr-notebook-')));
  try {
    const running = promisify(execFile)(jupyterClient().python, ['-c', EXECUTE], {
      ...sandbox(root),
      maxBuffer: 2 ** 28,
    });
    running.child.stdin?.end(JSON.stringify(notebook));
    const { stdout } = await running.catch((error) => Promise.reject(new Error(error.stderr)));
    return `${withoutMachinePaths(stdout, root)}\n`;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
