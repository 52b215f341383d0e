import { join } from 'node:path';
import { Frame, type Row, readFrame } from 'tsmr';
import { randomStream } from '#dist/data-gen/random';
import { cachedInput } from '../harness/inputs.mts';
import type { Answer, Case, Workload } from '../harness/workload.mts';

const ROWS = 1_000_000;
const DEVICES = 500;

interface Job {
  readonly folder: string;
  readonly operation: string;
}

async function writeTables(folder: string): Promise<void> {
  const random = randomStream(1, 'frames');
  const column = (value: (row: number) => unknown): unknown[] => Array.from({ length: ROWS }, (_, row) => value(row));
  const names = Array.from({ length: DEVICES }, (_, device) => `dev-${device}`);
  await Frame.from({
    time: column((row) => new Date(Date.UTC(2024, 0) + 1000 * row)),
    device: column(() => names[random.integer(0, DEVICES - 1)]),
    temp: column(() => Number((20 + 5 * random.normal()).toFixed(3))),
    volts: column(() => (random.uniform() < 0.05 ? null : Number(random.normal().toFixed(4)))),
  }).write(join(folder, 'log.arrow'));
  await Frame.from({ device: names, floor: names.map((_, device) => device % 7) }).write(join(folder, 'devices.arrow'));
}

const OPERATIONS: Record<string, (log: Frame, devices: Frame) => Frame | string> = {
  'groupby and agg': (log) => log.groupby('device').agg({ temp: ['mean', 'max'], volts: 'std' }),
  valueCounts: (log) => log.valueCounts('device').sortValues('device'),
  describe: (log) => log.select('temp', 'volts').describe().drop('statistic'),
  'sortValues by a number': (log) => log.sortValues('temp'),
  'sortValues by text and a number': (log) => log.sortValues(['device', 'temp']),
  merge: (log, devices) => log.merge(devices, { on: 'device', how: 'left' }),
  filter: (log) => log.filter(log.col('temp').gt(20)),
  addColumn: (log) => log.addColumn('power', log.col('temp').mul(log.col('volts'))),
  dropNa: (log) => log.dropNa(),
  fillNa: (log) => log.fillNa({ volts: 0 }),
  ffill: (log) => log.ffill('device'),
  replace: (log) => log.replace(20, null),
  isIn: (log) => log.filter(log.col('device').isIn(['dev-1', 'dev-20', 'dev-300'])),
  dropDuplicates: (log) => log.dropDuplicates('device', 'temp'),
  'groupby and median': (log) => log.groupby('device').median('temp'),
  'groupby and nunique': (log) => log.groupby('device').agg({ temp: 'nunique' }),
  resample: (log) => log.resample('10m'),
  'resample by device': (log) => log.resample('1d', { by: 'device' }),
  rolling: (log) => log.rolling('1m'),
  'rolling by device': (log) => log.rolling('6h', { by: 'device', statistic: 'max' }),
  toCSV: (log) => log.toCSV(),
};

/** Frames compute a column when it is first touched, so the clock runs until all have been. */
function touched(result: Frame | string): () => Answer {
  if (typeof result === 'string') return () => result.split('\n').length;
  for (const name of result.columns) result.col(name).head(1).toArray();
  const cellsOf = (row: Row): unknown[] =>
    Object.values(row).map((cell) => (cell instanceof Date ? Number(cell) : cell));
  return () => [result.numRows, ...result.head(9).concat(result.tail(9)).toObjects().map(cellsOf)];
}

const caseOf = (operation: string): Case<Job> => ({
  name: operation,
  prepare: async () => ({ folder: await cachedInput(`timed-frames-${ROWS}`, writeTables), operation }),
  tsmr: {
    async Frame({ folder }) {
      const [log, devices] = await Promise.all(
        ['log', 'devices'].map((name) => readFrame(join(folder, `${name}.arrow`))),
      );
      return () => touched(OPERATIONS[operation](log, devices));
    },
  },
  peers: { Polars: { python: 'polars_frame' } },
  runs: 21,
});

export const workload: Workload = {
  about:
    "The analyst's methods on a frame in memory: a million rows of a time, 500 devices and two signals. " +
    'Frames use one core, and Polars all.',
  cases: () => Object.keys(OPERATIONS).map(caseOf),
};
