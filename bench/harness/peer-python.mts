import { execFileSync } from 'node:child_process';
import { pythonEnvironment } from '#dist/src/common/python';
import { cachePath } from '../../scripts/cache.mts';
import type { PythonContender } from './workload.mts';

const PEERS = ['polars', 'duckdb', 'numpy', 'scipy'];
// Polars and DuckDB exchange data with NumPy through it.
const SUPPORT = ['pyarrow'];

let newest: string | undefined;

/** The interpreter to run a contender with. The usual peers are brought up to date once in each benchmark run. */
export function pythonFor({ environment }: Partial<PythonContender> = {}): string {
  if (environment) return pythonEnvironment(cachePath('python', environment.name), environment.requirements).python;
  newest ??= pythonEnvironment(cachePath('python', 'peers'), [...PEERS, ...SUPPORT], true).python;
  return newest;
}

/** `Python 3.11.7, polars 1.44.0, ...` */
export function peerVersions(): string {
  const script = `import sys, importlib.metadata as m
print("Python " + sys.version.split()[0], *(name + " " + m.version(name) for name in sys.argv[1:]), sep=", ")`;
  return execFileSync(pythonFor(), ['-c', script, ...PEERS], { encoding: 'utf8' }).trim();
}
