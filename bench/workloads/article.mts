import { cor, fromDfs, generateLogs, keyval, mapreduce } from 'tsmr';
import { type CorrelationInput, oneCall } from '../harness/correlation-case.mts';
import { cachedInput } from '../harness/inputs.mts';
import { type TableShape, tableInput } from '../harness/table-input.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

function byHand({ folder, by, columns: [a, b], threshold }: CorrelationInput): Run {
  return async () => {
    const out = await mapreduce(
      folder,
      (_, log) => keyval(log.col(by), log.select(a, b)),
      (id, log) => {
        const r = cor(log.col(a), log.col(b));
        return Math.abs(r) > threshold ? keyval(id, r) : null;
      },
    );
    const found = await fromDfs(out);
    return () => Object.fromEntries(found.pairs().map(([id, r]) => [[id, ...[a, b].sort()].join(' '), r]));
  };
}

const contenders = {
  tsmr: { '`findCorrelations`': oneCall, 'map and reduce': byHand },
  peers: {
    'Polars, streaming': { python: 'polars_streaming' },
    'Polars, in memory': { python: 'polars_in_memory' },
    DuckDB: { python: 'duckdb_sql' },
  },
};

function demonstrator(name: string, rows: number, threshold = 0.75): Case<CorrelationInput> {
  const generate = (output: string): Promise<unknown> =>
    generateLogs({ output, overwrite: true, scenario: 'eedigi', devices: 20, rows });
  const job = { separator: ';', by: 'id', columns: ['y', 'v'], threshold, missing: false };
  return {
    name,
    ...contenders,
    prepare: async () => ({ folder: await cachedInput(`eedigi-20x${rows}`, generate), ...job }),
  };
}

function variant(name: string, changes: Partial<TableShape>): Case<CorrelationInput> {
  const shape = { files: 20, devices: 20, rows: 2e6, signals: 7, decimals: 13, missing: 0, plantedIn: 20, ...changes };
  const job = { separator: ',', by: 'device', columns: ['s1', 's2'], threshold: 0.75, missing: shape.missing > 0 };
  return { name, ...contenders, prepare: async () => ({ folder: await tableInput(shape), ...job }) };
}

export const workload: Workload = {
  about:
    "One pair's correlation in each device, from 20 CSV files to the devices above 0.75. The article's files have " +
    '9 columns of 15-digit numbers. The variants have 2 million rows of that shape, but for what they name.',
  cases: (full) => [
    demonstrator('4 M rows, 597 MB', 200_000),
    demonstrator('the same, with all 20 devices as findings', 200_000, 0),
    variant('4 columns', { signals: 2 }),
    variant('32 columns, 0.5 M rows', { signals: 30, rows: 5e5 }),
    variant('4-digit numbers', { decimals: 2 }),
    variant('2,000 devices', { devices: 2000 }),
    variant('1% missing', { missing: 0.01 }),
    ...(full ? [{ ...demonstrator('40 M rows, 6 GB', 2_000_000), runs: 3 }] : []),
  ],
};
