import { TsmrError } from '../common/errors';
import { badOption, checkChoice, checkInteger, checkOptionNames } from '../common/options';
import { hashNumber, mixBits } from '../frame/hash';
import type { KeyVal } from '../frame/keyval';
import type { TaskContext, TaskLogic } from '../job/logic';
import { COUNT_RECORDS } from './basic-programs';
import type { Dataset } from './dataset';
import type { Input } from './input';
import { describeInput } from './planned-input';
import { STORE_OPTION_NAMES, type StoreOptions } from './redistribute';
import { collectJob, storeJob } from './submit';

export interface RmrSampleOptions extends StoreOptions {
  /** Follows from whether `n` or `p` is given. */
  readonly method?: 'any' | 'Bernoulli';
  /** Takes the first `n` records. */
  readonly n?: number;
  /** Keeps each record with this probability. */
  readonly p?: number;
  /** The same seed keeps the same records, whatever the workers and splits. 1 by default. */
  readonly seed?: number;
}

interface Selection {
  /** The position in the whole input of each task's first record. */
  readonly firstRecords: readonly number[];
  readonly n: number;
  readonly p: number;
  readonly seed: number;
}

function checkSampleOptions(options: RmrSampleOptions): void {
  const { method, n, p, seed } = options;
  checkOptionNames('rmrSample', options, [...STORE_OPTION_NAMES, 'method', 'n', 'p', 'seed']);
  checkChoice('method', method, ['any', 'Bernoulli']);
  checkInteger('n', n, 0);
  checkInteger('seed', seed, Number.MIN_SAFE_INTEGER);
  if (p !== undefined && !(typeof p === 'number' && p >= 0 && p <= 1)) throw badOption('p', p, 'from 0 to 1');
  if ((n === undefined) === (p === undefined) || method === (n === undefined ? 'any' : 'Bernoulli')) {
    throw new TsmrError('BAD_ARGUMENT', "rmrSample needs either `n` (method 'any') or `p` (method 'Bernoulli').");
  }
}

/** A sample of the input with its keys: the first `n` records, or each record with probability `p`. */
export async function rmrSample(input: Input, options: RmrSampleOptions): Promise<Dataset> {
  checkSampleOptions(options);
  // A record's fate depends on its position, so a first job counts the records of each split.
  const sources = [await describeInput(input, options)];
  const { batches } = await collectJob({ name: 'rmrSample', sources, program: COUNT_RECORDS, options });
  const firstRecords = [0];
  for (const batch of batches) firstRecords.push(firstRecords[firstRecords.length - 1] + batch.values[0]);
  const { n = Infinity, p = 1, seed = 1 } = options;
  const args: Selection = { firstRecords, n, p, seed: hashNumber(seed, 0) };
  return storeJob({ name: 'rmrSample', sources, program: { module: __filename, name: 'sampleLogic', args }, options });
}

/** @internal The random number of a record is a hash of its position. */
export function sampleLogic({ firstRecords, n, p, seed }: Selection, { task }: TaskContext): TaskLogic {
  let position = firstRecords[task] ?? Infinity;
  return {
    map(chunk: KeyVal): KeyVal {
      const kept: number[] = [];
      for (let row = 0; row < chunk.length && position < n; row++) {
        if (mixBits(hashNumber(position++, seed) + seed) >>> 0 < p * 2 ** 32) kept.push(row);
      }
      return chunk.take(Int32Array.from(kept));
    },
  };
}
