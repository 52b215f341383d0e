import { serialize } from 'node:v8';
import type { Phase } from '../../job/events';
import type { JobSpec, TaskMessage, TaskResult } from '../../job/spec';
import { splitUri } from '../../storage/paths';
import { fileSystemOf } from '../../storage/registry';
import { type Credentials, credentialsOf } from '../../storage/webhdfs/credentials';
import type { JobRun } from '../backend';

// The job's `workers` are spread over machines of unknown size, so a task's share of memory is fixed.
const TASKS_PER_MACHINE = 8;

/** What every task on a cluster is given. */
export interface RemoteJob {
  readonly spec: JobSpec;
  /** By the origin of each real HDFS that the job uses. */
  readonly credentials: Record<string, Credentials>;
}

export interface TaskId {
  readonly phase: Phase;
  readonly task: number;
  /** From 1. */
  readonly attempt: number;
}

/** What a task has said since its last report, and at the end, how it went. */
export interface Report extends TaskId {
  readonly messages: readonly TaskMessage[];
  readonly end?: { readonly result: TaskResult; readonly worker: string; readonly durationMs: number };
}

/** `null` for a path on the local disk or in the simulated HDFS. */
export function realHdfsOf(path: string): string | null {
  const origin = splitUri(path)?.origin;
  return origin && origin !== 'hdfs://' ? origin : null;
}

/** The files that the job reads, and the folder that it writes. */
export function pathsOf({ spec, splits }: JobRun): string[] {
  const inputs = splits.flatMap(({ parts }) => parts.flatMap((part) => ('piece' in part ? part.piece.file.path : [])));
  return spec.output ? [...inputs, spec.output.folder] : inputs;
}

/** The bytes of a `RemoteJob`. They may hold a token, so they go only where the user alone can read them. */
export function packJob(job: JobRun): Buffer {
  const spec = { ...job.spec, tasksPerMachine: TASKS_PER_MACHINE };
  const chosen = 'url' in spec.storage.fileSystem ? spec.storage.fileSystem.url : '';
  const credentials: RemoteJob['credentials'] = {};
  for (const origin of new Set([...pathsOf(job), chosen].map(realHdfsOf))) {
    if (!origin) continue;
    // Opening it applies the user's settings.
    fileSystemOf(origin);
    credentials[origin] = credentialsOf(origin);
  }
  return serialize({ spec, credentials } satisfies RemoteJob);
}
