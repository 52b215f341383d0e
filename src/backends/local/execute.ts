import { threadId } from 'node:worker_threads';
import { SpillFile } from '../../job/shuffle/spill-file';
import type { TaskMessage } from '../../job/spec';
import { runMapTask } from '../../job/task/map-task';
import { runReduceTask } from '../../job/task/reduce-task';
import { bytesOf, type Segment } from './segments';
import type { TaskOrder, TaskReply } from './task-order';

function* load(segments: readonly Segment[]): Generator<Uint8Array> {
  for (const segment of segments) yield bytesOf(segment);
}

/** Runs a task on this thread. */
export async function execute(order: TaskOrder, send: (message: TaskMessage) => void): Promise<TaskReply> {
  const { spec, task, scratchFolder } = order;
  if (order.phase === 'reduce') {
    const result = await runReduceTask(spec, task, load(order.segments), { send, scratchFolder });
    return { result, segments: [], partitions: [], thread: threadId };
  }
  const segments: Segment[] = [];
  const partitions: number[] = [];
  const file = new SpillFile(scratchFolder);
  let room = order.keepBytes;
  const shuffle = (partition: number, bytes: Uint8Array): boolean => {
    room -= bytes.length;
    segments.push(room < 0 ? file.append(bytes) : bytes);
    partitions.push(partition);
    return room < 0;
  };
  const result = await runMapTask(spec, task, order.split, { send, scratchFolder, shuffle });
  file.close();
  return { result, segments, partitions, thread: threadId };
}
