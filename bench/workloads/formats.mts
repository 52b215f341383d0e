import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Column, type Format, type Frame, fromDfs, jsonl, keyval, mapreduce, readFrame, text } from 'tsmr';
import { type Random, randomStream } from '#dist/data-gen/random';
import { cachedInput } from '../harness/inputs.mts';
import { pythonFor } from '../harness/peer-python.mts';
import { tableInput } from '../harness/table-input.mts';
import type { Answer, Case, Run, Workload } from '../harness/workload.mts';

interface MeanJob {
  readonly folder: string;
  readonly kind: 'flat' | 'nested' | 'exploded' | 'gzip' | 'parquet';
  readonly signal: string;
}

interface TableJob {
  readonly folder: string;
  /** The ending of the files' names. */
  readonly kind: string;
}

const LINES_AT_ONCE = 10_000;
const TABLE = { files: 8, devices: 200, rows: 1e6, signals: 8, decimals: 3, missing: 0, plantedIn: 10 };
/** With their defaults: Snappy and dictionaries, and Zstandard and plain doubles. */
const PARQUET_WRITERS = {
  DuckDB: 'duckdb.read_csv(source).write_parquet(target)',
  Polars: 'polars.read_csv(source, try_parse_dates=True).write_parquet(target)',
};

function linesInput(name: string, count: number, lineOf: (random: Random, time: string) => string): Promise<string> {
  return cachedInput(`${name}-${count}`, (folder) => {
    const random = randomStream(1, name);
    for (let start = 0; start < count; start += LINES_AT_ONCE) {
      const times = Array.from({ length: LINES_AT_ONCE }, (_, at) => new Date(1.7e12 + 1000 * (start + at)).toJSON());
      appendFileSync(join(folder, name), `${times.map((time) => lineOf(random, time)).join('\n')}\n`);
    }
  });
}

const reading = (random: Random): number => Number((20 + 5 * random.normal()).toFixed(3));
const device = (random: Random): string => `dev-${random.integer(1, 200)}`;

function flatLine(random: Random, time: string): string {
  const [temp, humidity, volts, amps] = Array.from({ length: 4 }, () => reading(random));
  return JSON.stringify({
    time,
    device: device(random),
    temp,
    humidity,
    volts,
    amps,
    ok: random.uniform() < 0.9,
    mode: 'auto',
  });
}

function nestedLine(random: Random, time: string): string {
  const sometimes = <Value,>(value: Value): Value | undefined => (random.uniform() < 0.5 ? value : undefined);
  const gps = sometimes({ lat: reading(random), lon: reading(random) });
  const air = { humidity: sometimes(reading(random)), temp: reading(random) };
  return JSON.stringify({
    time,
    device: device(random),
    gps,
    air,
    tags: sometimes(['a', 'b']),
    rssi: -random.integer(40, 90),
  });
}

function batchedLine(random: Random, time: string): string {
  const readings = Array.from({ length: random.integer(5, 15) }, (_, step) => ({ step, temp: reading(random) }));
  return JSON.stringify({ time, device: device(random), readings });
}

function syslogLine(random: Random, time: string): string {
  const who = random.uniform() < 0.05 ? 'invalid user admin' : 'root';
  const address = `10.0.${random.integer(0, 255)}.${random.integer(0, 255)}`;
  return `${time} ${device(random)} sshd[${random.integer(1, 65_000)}]: Failed password for ${who} from ${address} port 22 ssh2`;
}

async function converted(name: string, convert: (from: string, to: string) => unknown): Promise<string> {
  const plain = await tableInput(TABLE);
  return cachedInput(`${name}-${Object.values(TABLE).join('-')}`, (folder) => {
    for (const file of readdirSync(plain)) convert(join(plain, file), join(folder, file));
  });
}

const gzippedInput = (): Promise<string> =>
  converted('gzip', (from, to) => writeFileSync(`${to}.gz`, gzipSync(readFileSync(from))));

function parquetInput(writer: keyof typeof PARQUET_WRITERS): Promise<string> {
  const script = `import sys, duckdb, polars\n_, source, target = sys.argv\n${PARQUET_WRITERS[writer]}`;
  return converted(`parquet-${writer}`, (from, to) => execFileSync(pythonFor(), ['-c', script, from, `${to}.parquet`]));
}

function meanByDevice({ folder, kind, signal }: MeanJob): Run {
  const inputFormat: Format | undefined = kind === 'exploded' ? jsonl({ explode: 'readings' }) : undefined;
  return async () => {
    const means = await mapreduce(
      folder,
      (_, log) => keyval(log.col('device'), log.col(signal)),
      (id, values) => keyval(id, Column.from(values).mean()),
      { inputFormat },
    );
    const result = await fromDfs(means);
    return () => Object.fromEntries(result.pairs());
  };
}

function meanCase(name: string, kind: MeanJob['kind'], signal: string, folder: () => Promise<string>): Case<MeanJob> {
  return {
    name,
    runs: 3,
    prepare: async () => ({ folder: await folder(), kind, signal }),
    tsmr: { 'map and reduce': meanByDevice },
    peers: { Polars: { python: 'polars_means' }, DuckDB: { python: 'duckdb_means' } },
  };
}

function filterLines({ folder }: { folder: string }): Run {
  return async () => {
    const keep = (_: null, lines: string[]): string[] => lines.filter((line) => line.includes('invalid user'));
    const kept = await fromDfs(await mapreduce(folder, keep, null, { inputFormat: text() }));
    return () => [kept.length, kept.values.join('').length];
  };
}

async function nativeInput(): Promise<string> {
  const plain = await tableInput(TABLE);
  const write = async (folder: string): Promise<void> => (await readFrame(plain)).write(join(folder, 'log.arrow'));
  return cachedInput(`native-${Object.values(TABLE).join('-')}`, write);
}

/** Every column is touched, since frames decode one only then. */
function summary(log: Frame): () => Answer {
  for (const name of log.columns) log.col(name).get(0);
  return () => [log.shape, log.col('device').nUnique(), log.col('s8').sum()];
}

const loadCase = (name: string, kind: string, folder: () => Promise<string>): Case<TableJob> => ({
  name: `loading ${name}, 1 M rows of 10 columns`,
  prepare: async () => ({ folder: await folder(), kind }),
  tsmr: { readFrame: (job) => async () => summary(await readFrame(job.folder)) },
  peers: { Polars: { python: 'polars_load' } },
});

async function writeTable({ folder, kind }: TableJob): Promise<Run> {
  const log = await readFrame(folder);
  const scratch = mkdtempSync(join(tmpdir(), 'tsmr-bench-'));
  const path = join(scratch, `log.${kind}`);
  const run = async (): Promise<() => Promise<Answer>> => {
    await log.write(path, { overwrite: true });
    return async () => summary(await readFrame(path))();
  };
  return Object.assign(run, { close: () => rm(scratch, { recursive: true }) });
}

const writeCase = (kind: string): Case<TableJob> => ({
  name: `writing .${kind}, 1 M rows of 10 columns`,
  runs: 3,
  prepare: async () => ({ folder: await nativeInput(), kind }),
  tsmr: { write: writeTable },
  peers: { Polars: { python: 'polars_write' } },
});

export const workload: Workload = {
  about:
    "One signal's mean in each of 200 devices, from files in other formats than plain CSV, and the lines of a log " +
    'that hold a phrase. The peers are given the types; tsmr finds them. Then whole tables, loaded and written. ' +
    'Both flush what they write to the disk.',
  cases: () => [
    meanCase('JSON Lines, 8 fields, 1.5 M lines', 'flat', 'temp', () => linesInput('flat.jsonl', 1.5e6, flatLine)),
    meanCase('JSON Lines, nested and optional fields, 1 M lines', 'nested', 'air.temp', () =>
      linesInput('nested.jsonl', 1e6, nestedLine),
    ),
    meanCase('JSON Lines, exploded to 3 M rows', 'exploded', 'readings.temp', () =>
      linesInput('batched.jsonl', 3e5, batchedLine),
    ),
    meanCase('gzipped CSV, 8 files, 1 M rows', 'gzip', 's1', gzippedInput),
    meanCase('Parquet from DuckDB, 8 files, 1 M rows', 'parquet', 's1', () => parquetInput('DuckDB')),
    meanCase('Parquet from Polars, 8 files, 1 M rows', 'parquet', 's1', () => parquetInput('Polars')),
    loadCase('Parquet', 'parquet', () => parquetInput('DuckDB')),
    loadCase('the native format', 'arrow', nativeInput),
    ...['csv', 'jsonl', 'parquet', 'arrow'].map(writeCase),
    {
      name: 'text filtering, 2 M lines, 5% kept',
      runs: 3,
      prepare: async () => ({ folder: await linesInput('auth.log', 2e6, syslogLine) }),
      tsmr: { map: filterLines },
      peers: { Polars: { python: 'polars_lines' }, DuckDB: { python: 'duckdb_lines' } },
    },
  ],
};
