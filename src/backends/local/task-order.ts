import type { Extent } from '../../job/shuffle/spill-file';
import type { JobSpec, Split, TaskResult } from '../../job/spec';

/** Map output, in memory or in a spill file. */
export type Segment = Uint8Array | Extent;

export type TaskWork =
  | { readonly phase: 'map'; readonly split: Split /** Output beyond this goes to disk. */; readonly keepBytes: number }
  | { readonly phase: 'reduce'; readonly segments: readonly Segment[] };

/** What a thread is asked to do. */
export type TaskOrder = TaskWork & { readonly spec: JobSpec; readonly task: number; readonly scratchFolder: string };

export interface TaskReply {
  readonly result: TaskResult;
  readonly segments: readonly { readonly partition: number; readonly segment: Segment }[];
  readonly thread: number;
}

/** The buffers of the segments that are in memory. */
export function buffersOf(segments: readonly Segment[]): ArrayBuffer[] {
  return segments.flatMap((segment) => (ArrayBuffer.isView(segment) ? (segment.buffer as ArrayBuffer) : []));
}

export function totalBytes(buffers: readonly ArrayBuffer[]): number {
  return buffers.reduce((total, buffer) => total + buffer.byteLength, 0);
}
