import type { JobSpec, Split, TaskResult } from '../../job/spec';
import type { Segment } from './segments';

export type TaskWork =
  | { readonly phase: 'map'; readonly split: Split /** Output beyond this goes to disk. */; readonly keepBytes: number }
  | { readonly phase: 'reduce'; readonly segments: readonly Segment[] };

/** What a thread is asked to do. */
export type TaskOrder = TaskWork & { readonly spec: JobSpec; readonly task: number; readonly scratchFolder: string };

export interface TaskReply {
  readonly result: TaskResult;
  readonly segments: readonly Segment[];
  /** The reducer of each segment. */
  readonly partitions: readonly number[];
  readonly thread: number;
}
