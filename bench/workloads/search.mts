import { appendFileSync, closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { Column, Frame, findCorrelations } from 'tsmr';
import { drift, randomStream } from '#dist/data-gen/random';
import { cachedInput } from '../harness/inputs.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';

/** `few`: noise, in which one signal in 40 follows the one before. `most`: all follow one source. `walks`: all drift. */
type Kind = 'few' | 'most' | 'walks';

interface SearchInput {
  /** Doubles, signal after signal. */
  readonly file: string;
  readonly signals: number;
  readonly samples: number;
}

const SAMPLES = 8000;

function writeSignals(file: string, kind: Kind, signals: number): void {
  const random = randomStream(1, kind);
  const source = Float64Array.from({ length: SAMPLES }, random.normal);
  const values = new Float64Array(SAMPLES);
  for (let signal = 0; signal < signals; signal++) {
    const next = kind === 'walks' ? drift(random, 1) : random.normal;
    const followed = kind === 'most' ? source : kind === 'few' && signal % 40 === 1 ? values : null;
    const weight = 1.6 + random.uniform();
    for (let row = 0; row < SAMPLES; row++) values[row] = next() + (followed ? weight * followed[row] : 0);
    appendFileSync(file, new Uint8Array(values.buffer));
  }
}

function load({ file, signals, samples }: SearchInput): Frame {
  const descriptor = openSync(file, 'r');
  const values = new Float64Array(samples);
  const columns: Record<string, Column> = {};
  for (let signal = 0; signal < signals; signal++) {
    readSync(descriptor, values);
    columns[`s${signal}`] = Column.from(values);
  }
  closeSync(descriptor);
  return Frame.from(columns);
}

function search(input: SearchInput): Run {
  const frame = load(input);
  return async () => {
    const found = await findCorrelations(frame);
    // Millions of pairs are compared by sums, in which each pair's r is tied to its signals.
    return () => {
      const [a, b] = ['a', 'b'].map((side) => found.col(side).map((name) => Number(name.slice(1))));
      const r = found.col('r');
      return { pairs: found.numRows, r: r.sum(), byFirst: r.mul(a).sum(), bySecond: r.mul(b).sum() };
    };
  };
}

function searchCase(name: string, kind: Kind, signals: number, runs: number): Case<SearchInput> {
  async function prepare(): Promise<SearchInput> {
    const make = (folder: string): void => writeSignals(join(folder, 'signals.f64'), kind, signals);
    const folder = await cachedInput(`search-${kind}-${signals}x${SAMPLES}`, make);
    return { file: join(folder, 'signals.f64'), signals, samples: SAMPLES };
  }
  return { name, prepare, runs, tsmr: { tsmr: search }, peers: { NumPy: { python: 'numpy_search' } } };
}

export const workload: Workload = {
  about:
    'The pairs above 0.75 among signals of 8,000 samples in memory, strongest first. tsmr also gives each its ' +
    'significance, and NumPy only r. The data of 4,000 signals is 256 MB, and that of 20,000 is 1.28 GB.',
  cases: (full) => [
    searchCase('4,000 signals, few hits', 'few', 4000, 5),
    searchCase('4,000 random walks, a tenth of pairs hit', 'walks', 4000, 2),
    searchCase('4,000 signals, most pairs hit', 'most', 4000, 2),
    // For its memory alone: OpenBLAS crashes on a product of this size.
    ...(full ? [{ ...searchCase('20,000 signals, few hits', 'few', 20_000, 1), peers: {} }] : []),
  ],
};
