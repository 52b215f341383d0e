import { findCorrelations } from 'tsmr';
import { type CorrelationInput, findingsAnswer } from '../harness/correlation-case.mts';
import { type TableShape, tableInput } from '../harness/table-input.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

const FLEET: TableShape = { files: 1, devices: 500, rows: 4e6, signals: 16, decimals: 3, missing: 0, plantedIn: 10 };

function allPairs({ folder, by, threshold }: CorrelationInput): Run {
  return async () => {
    const found = await findCorrelations(folder, { by, threshold });
    return () => findingsAnswer(found);
  };
}

function fleet(name: string, changes: Partial<TableShape>): Case<CorrelationInput> {
  const shape = { ...FLEET, ...changes };
  const columns = Array.from({ length: shape.signals }, (_, index) => `s${index + 1}`);
  const job = { separator: ',', by: 'device', columns, threshold: 0.75, missing: shape.missing > 0 };
  return {
    name,
    runs: 3,
    prepare: async () => ({ folder: await tableInput(shape), ...job }),
    tsmr: { tsmr: allPairs },
    peers: {
      'Polars, streaming': { python: 'polars_streaming' },
      'Polars, in memory': { python: 'polars_in_memory' },
      'Polars and NumPy': { python: 'polars_numpy' },
      DuckDB: { python: 'duckdb_sql' },
    },
  };
}

export const workload: Workload = {
  about:
    'All pairs of signals in each device, from one CSV file to the pairs above 0.75. The file interleaves 500 ' +
    'devices with 16 signals of 5 digits, and one device in ten has a finding. The variants have 1 million rows.',
  cases: (full) => [
    fleet('4 M rows, 573 MB', {}),
    fleet('6 signals', { rows: 1e6, signals: 6 }),
    fleet('40 signals, 0.25 M rows', { rows: 25e4, signals: 40, devices: 125 }),
    fleet('12-digit numbers', { rows: 1e6, decimals: 10 }),
    fleet('10 devices', { rows: 1e6, devices: 10 }),
    fleet('5,000 devices', { rows: 1e6, devices: 5000 }),
    fleet('1% missing', { rows: 1e6, missing: 0.01 }),
    ...(full ? [fleet('40 M rows, 5.7 GB', { rows: 4e7 })] : []),
  ],
};
