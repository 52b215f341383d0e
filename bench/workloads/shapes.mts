import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDfs, type KeyVal, keyval, mapreduce, readFrame } from 'tsmr';
import { randomStream } from '#dist/data-gen/random';
import { type CorrelationInput, oneCall } from '../harness/correlation-case.mts';
import { cachedInput } from '../harness/inputs.mts';
import { type TableShape, tableInput } from '../harness/table-input.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

const SQL_PEERS = { Polars: { python: 'polars_streaming' }, DuckDB: { python: 'duckdb_sql' } };
const KEYED_ROWS = 4e6;
const ROWS_PER_WRITE = 1e5;

function correlations(name: string, changes: Partial<TableShape>, peers: Case['peers']): Case<CorrelationInput> {
  const shape = { files: 1, devices: 10, rows: 1e6, signals: 6, decimals: 3, missing: 0, plantedIn: 10, ...changes };
  const columns = Array.from({ length: shape.signals }, (_, index) => `s${index + 1}`);
  const job = { separator: ',', by: 'device', columns, threshold: 0.75, missing: shape.missing > 0 };
  const prepare = async (): Promise<CorrelationInput> => ({ folder: await tableInput(shape), ...job });
  return { name: `Correlations: ${name}`, runs: 3, prepare, tsmr: { tsmr: oneCall }, peers };
}

function keyedInput(name: string, keyOf: (draw: number) => string): Promise<string> {
  return cachedInput(`keyed-${name.replace(/\W+/g, '-')}`, (folder) => {
    const random = randomStream(1, name);
    const line = (): string => `${keyOf(random.uniform())},${(100 * random.uniform()).toFixed(3)}\n`;
    appendFileSync(join(folder, 'log.csv'), 'key,value\n');
    for (let row = 0; row < KEYED_ROWS; row += ROWS_PER_WRITE) {
      appendFileSync(join(folder, 'log.csv'), Array.from({ length: ROWS_PER_WRITE }, line).join(''));
    }
  });
}

function checksum(sums: Float64Array): object {
  return { keys: sums.length, squares: sums.reduce((total, sum) => total + sum * sum, 0) };
}

function sumByJob({ folder }: { folder: string }): Run {
  const add = (key: unknown, values: Float64Array): KeyVal =>
    keyval(
      key,
      values.reduce((a, b) => a + b),
    );
  return async () => {
    const sums = await fromDfs(await mapreduce(folder, (_, log) => keyval(log.col('key'), log.col('value')), add));
    return () => checksum(sums.values);
  };
}

function sumByFrame({ folder }: { folder: string }): Run {
  return async () => {
    const sums = (await readFrame(folder)).groupby('key').agg({ value: 'sum' });
    const values = sums.col(sums.columns[1]).numbers();
    return () => checksum(values);
  };
}

const sums = (name: string, keyOf: (draw: number) => string): Case => ({
  name: `Sum per key: ${name}`,
  runs: 3,
  prepare: async () => ({ folder: await keyedInput(name, keyOf) }),
  tsmr: { 'map and reduce': sumByJob, '`readFrame` and `groupby`': sumByFrame },
  peers: { Polars: { python: 'sum_polars' }, DuckDB: { python: 'sum_duckdb' } },
});

export const workload: Workload = {
  about:
    'Awkward shapes of input. Correlations are over all pairs of 6 signals in 1 million rows, but for what a ' +
    'case names; sums are over 4 million rows.',
  cases: (full): Case[] => [
    correlations('10,000 small files', { files: 1e4, devices: 1e4 }, SQL_PEERS),
    correlations(
      '2,000 columns, 5,000 rows',
      { signals: 2000, rows: 5000, devices: 1 },
      { Polars: { python: 'polars_numpy' } },
    ),
    correlations('half the values missing', { missing: 0.5 }, SQL_PEERS),
    ...(full ? [correlations('one file of 5 GB', { rows: 35e6, devices: 100, signals: 16 }, SQL_PEERS)] : []),
    sums('a million numbers', (draw) => String(Math.floor(draw * 1e6))),
    sums('a million names', (draw) => `dev-${Math.floor(draw * 1e6)}`),
    sums('one key has 90% of the rows', (draw) => `dev-${Math.max(0, Math.floor(draw * 1e4) - 9000)}`),
    sums('10,000 names of 80 characters', (draw) => `plant/hall/line/${Math.floor(draw * 1e4)}/`.padEnd(80, 'sensor')),
  ],
};
