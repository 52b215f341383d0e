import { findCorrelations } from 'tsmr';
import { type CorrelationInput, findingsAnswer } from '../harness/correlation-case.mts';
import { type TableShape, tableInput } from '../harness/table-input.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

type SeriesInput = CorrelationInput & { readonly maxLag?: number };

const FLEET: TableShape = { files: 1, devices: 500, rows: 4e6, signals: 16, decimals: 3, missing: 0, plantedIn: 10 };
const INTERLEAVED = { ...FLEET, devices: 125, rows: 1e6 };
const LONG = { ...FLEET, files: 10, devices: 10, rows: 2e6, signals: 7, plantedIn: 5 };

function search({ folder, by, threshold, maxLag }: SeriesInput): Run {
  return async () => {
    const found = await findCorrelations(folder, { by, threshold, ...(maxLag ? { maxLag } : { method: 'spearman' }) });
    return () => findingsAnswer(found);
  };
}

const LAG_PEERS = {
  'Polars and SciPy': { python: 'lags_by_fft' },
  'Polars and NumPy': { python: 'lags_by_products' },
};
const SPEARMAN_PEERS = {
  'Polars and SciPy': { python: 'spearman_scipy' },
  Polars: { python: 'spearman_polars' },
};

function seriesCase(name: string, shape: TableShape, maxLag?: number): Case<SeriesInput> {
  const columns = Array.from({ length: shape.signals }, (_, index) => `s${index + 1}`);
  const job = { separator: ',', by: 'device', columns, threshold: 0.75, missing: false, maxLag };
  return {
    name: `${maxLag ? `Lags to ${maxLag}` : 'Spearman'}, ${name}`,
    runs: 2,
    prepare: async () => ({ folder: await tableInput(shape), ...job }),
    tsmr: { tsmr: search },
    peers: maxLag ? LAG_PEERS : SPEARMAN_PEERS,
  };
}

export const workload: Workload = {
  about:
    'The best lag, or Spearman, for all pairs of signals in each device, from CSV to the pairs above 0.75. The ' +
    'interleaved devices have 16 signals of 8,000 samples in one file, and the long ones 7 of 200,000 in a file ' +
    'each. tsmr also aligns by time and tests significance; the peers trust the order of the rows.',
  cases: (full) => [
    seriesCase('125 interleaved devices', INTERLEAVED, 24),
    seriesCase('10 long devices', LONG, 100),
    seriesCase('125 interleaved devices', INTERLEAVED),
    seriesCase('10 long devices', LONG),
    ...(full ? [seriesCase('500 interleaved devices', FLEET, 24), seriesCase('500 interleaved devices', FLEET)] : []),
  ],
};
