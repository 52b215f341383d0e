import { readerOf } from '../../formats/registry';
import { batchBytes } from '../../frame/byte-size';
import { Column } from '../../frame/column';
import type { KeyVal } from '../../frame/keyval';
import { FRAMEWORK } from '../counters';
import type { Runs, TaskLogic } from '../logic';
import { unpack } from '../packed';
import { partitionByHash } from '../shuffle/partition';
import { sharesOf } from '../shuffle/shares';
import type { JobSpec, MapHost, ReaderSpec, Split, TaskResult } from '../spec';
import { decodeBatch, encodeRuns } from '../wire';
import { combineRuns, hasCombiner, keyedRuns } from './apply-to-groups';
import { Collector } from './collector';
import { runTask, writeOutput } from './run-task';
import { TaskState } from './task-state';

async function mapSplit(logic: TaskLogic, split: Split, into: Collector, state: TaskState): Promise<void> {
  const readers = new Map<number, ReaderSpec>();
  let inputRecords = 0;
  state.keepsNoChunk = logic.keepsNoChunk ?? false;
  const mapChunk = (chunk: KeyVal): Promise<void> | undefined => {
    inputRecords += chunk.length;
    return into.emit(logic.map ? logic.map(chunk) : chunk);
  };
  for (const part of split.parts) {
    state.source = part.source;
    if ('batch' in part) {
      state.file = null;
      await mapChunk(decodeBatch(part.batch));
      state.advance(part.batch.length);
      continue;
    }
    const { piece, reader } = part;
    Object.assign(state, { file: piece.file.path, range: { start: piece.start, end: piece.end }, reader });
    const readerSpec = readers.get(reader) ?? (await unpack(state.spec.readers[reader]));
    readers.set(reader, readerSpec);
    for await (const chunk of readerOf(readerSpec.format).read(piece, readerSpec.shared, state)) await mapChunk(chunk);
  }
  await into.emit(logic.finishMap?.());
  state.count(FRAMEWORK, 'Map input records', inputRecords);
  state.count(FRAMEWORK, 'Map output records', into.records);
}

async function sendToReducers(logic: TaskLogic, runs: Runs[], host: MapHost, state: TaskState): Promise<void> {
  const partitionsOf = logic.partition?.bind(logic) ?? partitionByHash;
  let spilledRecords = 0;
  for (const [partition, share] of sharesOf(runs, state.spec.reducers, partitionsOf)) {
    const segment = encodeRuns(share);
    state.count(FRAMEWORK, 'Map output materialized bytes', segment.length);
    if (await host.shuffle(partition, segment)) spilledRecords += share.values.length;
  }
  state.count(FRAMEWORK, 'Spilled Records', spilledRecords);
  if (spilledRecords > 0) state.spills++;
}

async function mapForReducers(logic: TaskLogic, split: Split, host: MapHost, state: TaskState): Promise<number> {
  const capacity = state.budget.mapBuffer;
  const flush = async (batches: KeyVal[], isLast = false): Promise<void> => {
    const runs = keyedRuns(batches, 'map');
    if (!hasCombiner(logic)) return sendToReducers(logic, runs, host, state);
    const combined = await combineRuns(logic, runs, state);
    const combinedRuns = keyedRuns(combined, 'the combiner');
    const bytes = combined.reduce((total, batch) => total + batchBytes(batch), 0);
    return isLast || bytes > capacity / 2 ? sendToReducers(logic, combinedRuns, host, state) : buffer.putBack(combined);
  };
  const buffer: Collector = new Collector(capacity, flush);
  await mapSplit(logic, split, buffer, state);
  await flush(buffer.take(), true);
  const values = logic.layout?.();
  for (let partition = 0; values && partition < state.spec.reducers; partition++) {
    await host.shuffle(partition, encodeRuns({ keys: Column.from([]), offsets: null, values }));
  }
  return buffer.records;
}

/** Reads a split and maps it. The output is combined and partitioned, or in a job without a reduce, written. */
export function runMapTask(spec: JobSpec, task: number, split: Split, host: MapHost): Promise<TaskResult> {
  const state = new TaskState(spec, task, 'map', host);
  return runTask(state, async (logic) => {
    if (spec.reducers === 0) return writeOutput(logic, state, (output) => mapSplit(logic, split, output, state));
    const records = await mapForReducers(logic, split, host, state);
    logic.verify?.();
    return state.success(records, { partFile: null, batches: [] });
  });
}
