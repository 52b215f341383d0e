import { randomUUID } from 'node:crypto';
import type { Format } from '../../formats/format';
import { writerOf } from '../../formats/registry';
import { concatKeyvals } from '../../frame/concat';
import { KeyVal } from '../../frame/keyval';
import type { FileWriter } from '../../storage/file-system';
import { joinPath } from '../../storage/paths';
import { fileSystemOf } from '../../storage/registry';
import { FILE_OUTPUT } from '../counters';
import { unpack } from '../packed';
import type { TaskSuccess } from '../spec';
import { encodeBatch } from '../wire';
import type { TaskState } from './task-state';

/** Where a task's final output goes. */
export interface TaskOutput {
  write(batches: KeyVal[]): Promise<void>;
  finish(): Promise<Pick<TaskSuccess, 'partFile' | 'batches'>>;
  abort(): Promise<void>;
}

/** Values without keys among pairs get the missing key. An error would depend on which task emitted what. */
export function joinOutput(batches: readonly KeyVal[]): KeyVal {
  const hasKeys = batches.some((batch) => batch.keyItems !== null);
  return concatKeyvals(
    batches.map((batch) => (hasKeys && !batch.keyItems ? KeyVal.underNullKey(batch.valueItems) : batch)),
  );
}

/** Joining batches this long would only copy them once more. */
const LONG_BATCH_ROWS = 4096;

function returnedOutput(): TaskOutput {
  const encoded: Uint8Array[] = [];
  return {
    async write(batches: KeyVal[]): Promise<void> {
      const areLong = batches.every((batch) => batch.length >= LONG_BATCH_ROWS);
      encoded.push(...(areLong ? batches : [joinOutput(batches)]).map(encodeBatch));
    },
    finish: async () => ({ partFile: null, batches: encoded }),
    abort: async () => undefined,
  };
}

export function partName(task: number, format: Format): string {
  return `part-${String(task).padStart(5, '0')}${writerOf(format).extension(format.options)}`;
}

async function partFileOutput(state: TaskState, folder: string, format: Format): Promise<TaskOutput> {
  const finalName = partName(state.task, format);
  // A cluster may run a task twice at once, so each attempt has its own file.
  const path = joinPath(folder, `${randomUUID()}-${finalName}`);
  const file = await fileSystemOf(path).create(path);
  const counted: FileWriter = {
    write(bytes: Uint8Array): Promise<void> {
      state.count(FILE_OUTPUT, 'Bytes Written', bytes.length);
      return file.write(bytes);
    },
    close: () => file.close(),
    abort: () => file.abort(),
  };
  const writer = writerOf(format).open(counted, format.options, { sortedByKey: state.spec.reducers > 0 });
  return {
    async write(batches: KeyVal[]): Promise<void> {
      if (batches.length > 0) await writer.write(joinOutput(batches));
    },
    async finish(): ReturnType<TaskOutput['finish']> {
      await writer.finish();
      await file.close();
      return { partFile: { path, finalName }, batches: [] };
    },
    abort: counted.abort,
  };
}

export async function openOutput(state: TaskState): Promise<TaskOutput> {
  const { output } = state.spec;
  return output ? partFileOutput(state, output.folder, await unpack(output.format)) : returnedOutput();
}
