import { cor, fromDfs, generateLogs, keyval, mapreduce } from 'tsmr';
import { installKernel } from '#dist/src/notebook/kernelspec';
import { cachePath } from '../../scripts/cache.mts';
import { cachedInput } from '../harness/inputs.mts';
import type { Case, PythonContender, Run, Workload } from '../harness/workload.mts';

interface KernelInput {
  readonly jupyterPath: string;
  /** Prints the answer as JSON. */
  readonly cell: string;
  readonly folder?: string;
}

const client = (python: string): PythonContender => ({
  python,
  environment: { name: 'jupyter-client', requirements: ['nbclient'] },
});

function withKernel(cell: string, folder?: string): KernelInput {
  const jupyterPath = cachePath('bench', 'jupyter');
  installKernel(jupyterPath);
  return { jupyterPath, cell, folder };
}

const jobCell = (folder: string): string => `const out = await mapreduce(
  ${JSON.stringify(folder)},
  (_, log) => keyval(log.col('id'), log.select('y', 'v')),
  (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
);
console.log(JSON.stringify((await fromDfs(out)).pairs()));`;

function inScript({ folder = '' }: KernelInput): Run {
  return async () => {
    const out = await mapreduce(
      folder,
      (_, log) => keyval(log.col('id'), log.select('y', 'v')),
      (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
    );
    return (await fromDfs(out)).pairs();
  };
}

function job(name: string, devices: number, rows: number, runs: number): Case<KernelInput> {
  const generate = (output: string): Promise<unknown> =>
    generateLogs({ output, overwrite: true, scenario: 'eedigi', devices, rows });
  return {
    name,
    runs,
    async prepare() {
      const folder = await cachedInput(`eedigi-${devices}x${rows}`, generate);
      return withKernel(jobCell(folder), folder);
    },
    tsmr: { 'warm cell': client('warm_cell') },
    peers: { 'the same job in a warm script': inScript },
  };
}

export const workload: Workload = {
  about:
    "The kernel, as Jupyter's client sees it. A cell's time includes checking its types and drawing its progress. " +
    "The job is the demonstrator's map and reduce. Peak memory is the client's, not the kernel's.",
  cases: () => [
    {
      name: 'start a kernel and run its first cell',
      runs: 3,
      prepare: () => withKernel('console.log(keyval([1, 2]).length)'),
      tsmr: { 'new kernel': client('new_kernel') },
      peers: {},
    },
    job('the demonstrator: 40,000 rows, 6 MB', 10, 4000, 15),
    job('4 M rows, 597 MB', 20, 200_000, 5),
  ],
};
