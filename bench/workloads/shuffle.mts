import { Frame, fromDfs, type Input, type KeyVal, keyval, mapreduce } from 'tsmr';
import type { Case, Run, Workload } from '../harness/workload.mts';

const memoryLimit = 256 * 2 ** 20;
const ROWS_PER_SEED = 100_000;
const ROW_BYTES = 64;

interface Size {
  readonly rows: number;
  readonly keys: number;
}

/** The map makes up its rows from these, so that the time is the shuffle's and not a reader's. */
function seeds({ rows }: Size): Input {
  return keyval(Array.from({ length: rows / ROWS_PER_SEED }, (_, seed) => seed * ROWS_PER_SEED));
}

function keysFrom(first: number, keys: number): Float64Array {
  return new Float64Array(ROWS_PER_SEED).map((_, row) => ((first + row) * 7_368_787) % keys);
}

type Batch = (first: number, keys: number) => KeyVal;

const wideRows: Batch = (first, keys) => {
  const values = keysFrom(first, keys);
  return keyval(values, Frame.from(Object.fromEntries([...'abcdefgh'].map((name) => [name, values]))));
};
const numberKeys: Batch = (first, keys) => keyval(keysFrom(first, keys), 1);
const textKeys: Batch = (first, keys) =>
  keyval(
    Array.from(keysFrom(first, keys), (key) => `device-${key}`),
    1,
  );

function countPerKey(batch: Batch): (size: Size) => Run {
  return (size) => async () => {
    const { rows, keys } = size;
    function* map(_: null, firsts: Float64Array): Generator<KeyVal> {
      for (const first of firsts) yield batch(first, keys);
    }
    const reduce = (key: unknown, values: Frame | Float64Array): KeyVal =>
      keyval(key, values instanceof Frame ? values.numRows : values.length);
    const counts = await mapreduce(seeds(size), map, reduce, { memoryLimit, splitSize: 80, reducers: 8 });
    const check = (_: unknown, found: Float64Array): KeyVal => keyval(found, 1);
    const add = (count: number, ones: Float64Array): KeyVal =>
      keyval(
        count,
        ones.reduce((a, b) => a + b),
      );
    const histogram = (await fromDfs(await mapreduce(counts, check, add, { combine: true, memoryLimit }))).pairs();
    // The multiplier is prime, so every key comes equally often.
    if (String(histogram) !== `${rows / keys},${keys}`) throw new Error(`Wrong counts: ${histogram}`);
    return histogram;
  };
}

function shuffleCase(name: string, batch: Batch, size: Size): Case<Size> {
  return { name, prepare: () => size, tsmr: { mapreduce: countPerKey(batch) }, peers: {}, runs: 1 };
}

function emptyJob(): Run {
  const input = keyval('key', [1]);
  return async () =>
    (
      await mapreduce(
        input,
        (k, v) => keyval(k, v),
        (k, v) => keyval(k, v[0]),
      )
    ).counters['Job Counters'];
}

const wide = (bytes: number): Size => ({ rows: Math.round(bytes / ROW_BYTES / 1e6) * 1e6, keys: 1e5 });

export const workload: Workload = {
  about:
    'Shuffles without a combiner under a `memoryLimit` of 256 MiB, on 8 reducers, and the fixed cost of a job. The ' +
    'map makes up its rows, and a second job checks the count of every key.',
  cases: () => [
    { name: 'a job over one record', prepare: () => ({}), tsmr: { mapreduce: emptyJob }, peers: {}, runs: 51 },
    shuffleCase('0.5 GB, 100,000 keys', wideRows, wide(5.12e8)),
    shuffleCase('5 GB, 100,000 keys', wideRows, wide(5.12e9)),
    shuffleCase('2 M distinct numbers', numberKeys, { rows: 2e6, keys: 2e6 }),
    shuffleCase('20 M distinct numbers', numberKeys, { rows: 2e7, keys: 2e7 }),
    shuffleCase('2 M distinct strings', textKeys, { rows: 2e6, keys: 2e6 }),
    shuffleCase('20 M distinct strings', textKeys, { rows: 2e7, keys: 2e7 }),
  ],
};
