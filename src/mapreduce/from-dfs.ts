import { localBackend } from '../backends/local/local-backend';
import { checkOptionNames } from '../common/options';
import { Frame } from '../frame/frame';
import type { KeyVal } from '../frame/keyval';
import { sortOrder } from '../frame/order';
import { joinOutput } from '../job/task/output';
import { IDENTITY } from './basic-programs';
import { Dataset } from './dataset';
import type { Input } from './input';
import { JOB_OPTION_NAMES, type JobOptions } from './job-options';
import { describeInput } from './planned-input';
import { collectJob } from './submit';

async function load(name: string, input: Input, given: JobOptions): Promise<{ pairs: KeyVal; isText: boolean }> {
  checkOptionNames(name, given, JOB_OPTION_NAMES);
  // The data is wanted here, so a cluster would only add a detour.
  const options = { ...given, backend: localBackend };
  const planned = await describeInput(input, options);
  const { batches, summary } = await collectJob({ name, sources: [planned], program: IDENTITY, options });
  const all = batches.length > 0 ? joinOutput(batches) : planned.empty;
  const keys = all.keyItems;
  const sorted = keys && planned.isReduced ? all.take(sortOrder(keys)) : all;
  const earlierNotes = [input].flat().flatMap((each) => (each instanceof Dataset ? each.notes : []));
  return {
    pairs: sorted.materialize().withNotes([...new Set([...earlierNotes, ...summary.notes])]),
    isText: planned.fileSections.some(({ format }) => format.name === 'text'),
  };
}

/** Loads a whole input as one batch. The result of a job with a reduce comes back sorted by key. */
export async function fromDfs(input: Input, options: JobOptions = {}): Promise<KeyVal> {
  return (await load('fromDfs', input, options)).pairs;
}

/** Reads a whole input as one frame. Its `notes` say what was inferred or skipped. Text gives the column `line`. */
export async function readFrame(input: Input, options: JobOptions = {}): Promise<Frame> {
  const { pairs, isText } = await load('readFrame', input, options);
  const values = pairs.valueItems;
  return isText && !(values instanceof Frame)
    ? new Frame(['line'], [values], values.length, pairs.notes)
    : pairs.toFrame();
}
