import { EventEmitter } from 'node:events';
import type { Counters } from './counters';

export type Phase = 'map' | 'reduce';

export interface JobProgress {
  readonly job: number;
  readonly name: string;
  readonly phase: Phase;
  /** From 0 to 1. */
  readonly mapDone: number;
  /** From 0 to 1; `null` for a job without a reduce. */
  readonly reduceDone: number | null;
  readonly bytesRead: number;
  readonly totalBytes: number;
  readonly elapsedMs: number;
  /** The last text that a task gave to `status`. */
  readonly status: string;
}

/** One attempt at one task. Times are milliseconds from the start of the job. */
export interface TaskRecord {
  readonly phase: Phase;
  readonly task: number;
  readonly attempt: number;
  readonly worker: string;
  readonly startMs: number;
  readonly endMs: number;
  readonly succeeded: boolean;
  readonly records: number;
  readonly spills: number;
}

export interface JobSummary {
  readonly job: number;
  readonly name: string;
  readonly outcome: 'succeeded' | 'failed' | 'cancelled';
  readonly elapsedMs: number;
  readonly totalBytes: number;
  readonly counters: Counters;
  readonly tasks: readonly TaskRecord[];
  readonly notes: readonly string[];
}

/** Progress bars listen here. `progress` comes once at the start of each job, and then as tasks advance. */
export const jobEvents = new EventEmitter<{ progress: [JobProgress]; end: [JobSummary] }>();
