import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { Frame, generateLogs } from 'tsmr';
import { installKernel } from '#dist/src/notebook/kernelspec';
import { cachePath } from '../../scripts/cache.mts';
import { type CorrelationInput, findingsAnswer, oneCall } from '../harness/correlation-case.mts';
import { cachedInput } from '../harness/inputs.mts';
import { tableInput } from '../harness/table-input.mts';
import type { Case, PythonContender, Run, Workload } from '../harness/workload.mts';

interface Question extends CorrelationInput {
  /** The command's script. */
  readonly command: string;
  /** Where Jupyter finds the kernel. */
  readonly jupyterPath: string;
  /** Asks the question in a cell, and prints the findings as JSON. */
  readonly cell: string;
}

function question(input: CorrelationInput): Question {
  const { folder, by, columns, threshold } = input;
  const jupyterPath = cachePath('bench', 'jupyter');
  installKernel(jupyterPath);
  const cell = `const found = await findCorrelations(${JSON.stringify(folder)}, ${JSON.stringify({ by, columns, threshold })});
console.log(JSON.stringify(found.toObjects()));`;
  return { ...input, command: resolve('dist/src/cli/main.js'), jupyterPath, cell };
}

async function demonstrator(): Promise<Question> {
  const folder = await cachedInput('eedigi-10x4000', (output) =>
    generateLogs({ output, overwrite: true, scenario: 'eedigi', devices: 10, rows: 4000 }),
  );
  return question({ folder, separator: ';', by: 'id', columns: ['y', 'v'], threshold: 0.5, missing: false });
}

async function fleet(): Promise<Question> {
  const shape = { files: 1, devices: 500, rows: 1e6, signals: 6, decimals: 3, missing: 0, plantedIn: 10 };
  const columns = Array.from({ length: shape.signals }, (_, index) => `s${index + 1}`);
  const folder = await tableInput(shape);
  return question({ folder, separator: ',', by: 'device', columns, threshold: 0.75, missing: false });
}

function wholeCommand({ folder, by, columns, threshold, command }: Question): Run {
  const flags = ['--by', by, '--columns', columns.join(), '--threshold', String(threshold), '--json'];
  return () => {
    const printed = execFileSync(process.execPath, [command, 'correlate', folder, ...flags], { stdio: 'pipe' });
    return () => findingsAnswer(Frame.from(JSON.parse(String(printed))));
  };
}

const throughJupyter = (python: string): PythonContender => ({
  python,
  environment: { name: 'ipython', requirements: ['nbclient', 'ipykernel', 'polars'] },
});

function everyWay(name: string, prepare: () => Promise<Question>, runs: number): Case<Question>[] {
  return [
    {
      name: `${name}, warm`,
      runs: 2 * runs + 1,
      prepare,
      tsmr: { library: oneCall, cell: throughJupyter('warm_cell') },
      peers: { Polars: { python: 'polars_streaming' }, DuckDB: { python: 'duckdb_sql' } },
    },
    {
      name: `${name}, as a whole process`,
      runs,
      prepare,
      tsmr: { '`tsmr correlate`': wholeCommand },
      peers: { Polars: { python: 'polars_script' }, DuckDB: { python: 'duckdb_script' } },
    },
  ];
}

export const workload: Workload = {
  about:
    'The same search for correlations through the library, a notebook cell and the command. A cell is timed by ' +
    "Jupyter's client, with its type check and its progress bar. A whole process includes starting Node or Python, " +
    "and a new kernel is set beside IPython's. Peak memory is that of the client or parent, where there is one.",
  cases: () => [
    ...everyWay('The demonstrator, 6 MB', demonstrator, 9),
    ...everyWay('500 devices, 6 signals, 1 M rows', fleet, 3),
    {
      name: 'The demonstrator, as the first cell of a new kernel',
      runs: 3,
      prepare: demonstrator,
      tsmr: { tsmr: throughJupyter('new_kernel') },
      peers: { Polars: throughJupyter('new_ipython') },
    },
  ],
};
