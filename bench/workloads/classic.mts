import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { equijoin, type Frame, fromDfs, type KeyVal, keyval, mapreduce, readFrame, splitWords } from 'tsmr';
import { LineWriter } from '#dist/data-gen/line-writer';
import { randomStream } from '#dist/data-gen/random';
import { SPARK_ENVIRONMENT } from '../../scripts/cluster/install.mts';
import { cachedInput } from '../harness/inputs.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

const VOCABULARY = 50_000;
const WORDS_PER_LINE = 12;
const TEXT_FILES = 8;

interface JoinInput {
  readonly readings: string;
  readonly devices: string;
}

/** Words of 2 to 9 letters, drawn by Zipf's law. */
function writeText(folder: string, bytes: number): void {
  const random = randomStream(1, 'words');
  const letter = (): number => random.integer(97, 122);
  const words = Array.from({ length: VOCABULARY }, () =>
    String.fromCharCode(...Array.from({ length: random.integer(2, 9) }, letter)),
  );
  const draw = (): string => words[Math.floor(VOCABULARY ** random.uniform()) - 1];
  const lines = new LineWriter(' ', Array.from({ length: WORDS_PER_LINE }, draw));
  for (let written = 0; written < bytes;) {
    for (let word = 0; word < WORDS_PER_LINE; word++) lines.text(draw());
    if (!lines.endLine()) continue;
    const chunk = lines.take();
    appendFileSync(join(folder, `text-${Math.floor((TEXT_FILES * written) / bytes)}.txt`), chunk);
    written += chunk.length;
  }
}

function writeTable(path: string, value: string, rows: number, idOf: (row: number) => number): void {
  const random = randomStream(1, value);
  const lines = new LineWriter(',', ['id', value]);
  for (let row = 0; row < rows; row++) {
    lines.fixed(idOf(row), 0);
    lines.fixed(100 * random.uniform(), 3);
    if (lines.endLine()) appendFileSync(path, lines.take());
  }
  appendFileSync(path, lines.take());
}

async function joinInput(readings: number, devices: number): Promise<JoinInput> {
  const random = randomStream(1, 'ids');
  const folder = await cachedInput(`join-${readings}-${devices}`, (draft) => {
    writeTable(join(draft, 'readings.csv'), 'value', readings, () => random.integer(0, devices - 1));
    writeTable(join(draft, 'devices.csv'), 'gain', devices, (row) => row);
  });
  return { readings: join(folder, 'readings.csv'), devices: join(folder, 'devices.csv') };
}

function countWords(wordsOf: (lines: string[]) => unknown): (input: { folder: string }) => Run {
  const add = (word: string, counts: Float64Array): KeyVal =>
    keyval(
      word,
      counts.reduce((a, b) => a + b),
    );
  return ({ folder }) =>
    async () => {
      const counts = await fromDfs(
        await mapreduce(folder, (_, lines) => keyval(wordsOf(lines), 1), add, { combine: true }),
      );
      return () => Object.fromEntries(counts.pairs());
    };
}

function joinTables({ readings, devices }: JoinInput): Run {
  const byId = (_: unknown, rows: Frame): KeyVal => keyval(rows.col('id'), rows.drop('id'));
  return async () => {
    const joined = await equijoin(readings, devices, { mapLeft: byId, mapRight: byId });
    return async () => {
      const rows = await readFrame(joined);
      const [values, gains] = ['value.l', 'gain.r'].map((name) => rows.col(name).toArray() as number[]);
      return { rows: rows.numRows, total: values.reduce((total, value, row) => total + value * gains[row], 0) };
    };
  };
}

const peers = (job: string): Case['peers'] => ({
  'PySpark RDD': { python: `${job}_rdd`, environment: SPARK_ENVIRONMENT, once: true },
  DuckDB: { python: `${job}_duckdb` },
});

const wordCount = (name: string, bytes: number): Case => ({
  name,
  runs: 1,
  prepare: async () => ({ folder: await cachedInput(`words-${bytes}`, (folder) => writeText(folder, bytes)) }),
  tsmr: { 'by `splitWords`': countWords(splitWords), 'by `split`': countWords((lines) => lines.join(' ').split(' ')) },
  peers: peers('words'),
});

const tableJoin = (name: string, readings: number): Case => ({
  name,
  runs: 3,
  prepare: () => joinInput(readings, readings / 10),
  tsmr: { tsmr: joinTables },
  peers: peers('join'),
});

export const workload: Workload = {
  about:
    "Word count with a combiner, over 50,000 words drawn by Zipf's law, and an inner join of two CSV files. PySpark " +
    'runs in local mode on a warm context, and is timed once. tsmr and DuckDB store the joined rows; PySpark sums them.',
  cases: (full) => [
    wordCount('Word count, 1 GB', 1e9),
    tableJoin('Join, 10 M with 1 M rows', 1e7),
    ...(full ? [wordCount('Word count, 100 MB', 1e8), tableJoin('Join, 1 M with 0.1 M rows', 1e6)] : []),
  ],
};
