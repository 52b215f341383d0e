import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Column, type Format, fromDfs, jsonl, keyval, mapreduce, readFrame, text } from 'tsmr';
import { type Random, randomStream } from '#dist/data-gen/random';
import { cachedInput } from '../harness/inputs.mts';
import { tableInput } from '../harness/table-input.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

interface MeanJob {
  readonly folder: string;
  readonly kind: 'flat' | 'nested' | 'exploded' | 'gzip' | 'parquet';
  readonly signal: string;
}

const LINES_AT_ONCE = 10_000;
const TABLE = { files: 8, devices: 200, rows: 1e6, signals: 8, decimals: 3, missing: 0, plantedIn: 10 };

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

async function converted(kind: 'gzip' | 'parquet'): Promise<string> {
  const plain = await tableInput(TABLE);
  return cachedInput(`${kind}-${Object.values(TABLE).join('-')}`, async (folder) => {
    for (const name of readdirSync(plain)) {
      if (kind === 'gzip') writeFileSync(join(folder, `${name}.gz`), gzipSync(readFileSync(join(plain, name))));
      else await (await readFrame(join(plain, name))).write(join(folder, `${name}.parquet`));
    }
  });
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

export const workload: Workload = {
  about:
    "One signal's mean in each of 200 devices, from files in other formats than plain CSV, and the lines of a log " +
    'that hold a phrase. The peers are given the types; tsmr finds them.',
  cases: () => [
    meanCase('JSON Lines, 8 fields, 1.5 M lines', 'flat', 'temp', () => linesInput('flat.jsonl', 1.5e6, flatLine)),
    meanCase('JSON Lines, nested and optional fields, 1 M lines', 'nested', 'air.temp', () =>
      linesInput('nested.jsonl', 1e6, nestedLine),
    ),
    meanCase('JSON Lines, exploded to 3 M rows', 'exploded', 'readings.temp', () =>
      linesInput('batched.jsonl', 3e5, batchedLine),
    ),
    meanCase('gzipped CSV, 8 files, 1 M rows', 'gzip', 's1', () => converted('gzip')),
    meanCase('Parquet, 8 files, 1 M rows', 'parquet', 's1', () => converted('parquet')),
    {
      name: 'text filtering, 2 M lines, 5% kept',
      runs: 3,
      prepare: async () => ({ folder: await linesInput('auth.log', 2e6, syslogLine) }),
      tsmr: { map: filterLines },
      peers: { Polars: { python: 'polars_lines' }, DuckDB: { python: 'duckdb_lines' } },
    },
  ],
};
