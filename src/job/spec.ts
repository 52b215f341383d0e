import type { Format, Piece } from '../formats/format';
import type { StorageSettings } from '../storage/registry';
import type { Counters } from './counters';
import type { Program } from './logic';
import type { Packed } from './packed';

/** One planned input: a format, and what its plan says of every piece. */
export interface ReaderSpec {
  readonly format: Format;
  readonly shared: unknown;
}

/** Everything that the tasks of one job have in common. Structured cloning can copy it. */
export interface JobSpec {
  /** Unique to this run, so that a worker can keep what it prepared for an earlier task. */
  readonly id: string;
  readonly program: Program;
  readonly readers: readonly Packed<ReaderSpec>[];
  /** 0 for a job without a reduce. */
  readonly reducers: number;
  /** Where part files go; `null` sends the output back in the task's result. */
  readonly output: { readonly folder: string; readonly format: Packed<Format> } | null;
  /** Bytes for the whole job on one machine. */
  readonly memoryLimit: number;
  /** How many tasks share that memory. */
  readonly tasksPerMachine: number;
  readonly storage: StorageSettings;
}

/** A piece of a file with the index of its reader in the job's spec, or an encoded batch from memory. */
export type SplitPart = { readonly source: number } & (
  | { readonly reader: number; readonly piece: Piece }
  | { readonly batch: Uint8Array }
);

/** The input of one map task. */
export interface Split {
  readonly parts: readonly SplitPart[];
  readonly bytes: number;
}

/** What a task says while it runs. `bytes` is how far it has come through its input. */
export type TaskMessage =
  | { readonly kind: 'progress'; readonly bytes: number }
  | { readonly kind: 'status'; readonly text: string }
  | { readonly kind: 'log'; readonly stream: 'stdout' | 'stderr'; readonly text: string };

/** What a backend gives a task. */
export interface TaskHost {
  send(message: TaskMessage): void;
  /** An existing folder on the task's own machine, for spills. */
  readonly scratchFolder: string;
}

export interface MapHost extends TaskHost {
  /**
   * Takes over a segment of map output. The reduce task of `partition` must get its segments in the order of their
   * map tasks, and within a task in the order of these calls. Returns whether the segment went to disk.
   */
  shuffle(partition: number, segment: Uint8Array): boolean | Promise<boolean>;
}

/** An error as data. */
export interface TaskError {
  readonly name: string;
  readonly message: string;
  readonly stack: string;
  /** Only a `TsmrError` has one. */
  readonly code?: string;
  /** Only a `Replan` has one. */
  readonly replan?: { readonly reader: number; readonly revision: unknown };
  /** What the task was doing, such as "map failed on logs/a.csv". */
  readonly place: string;
  readonly file: string | null;
}

export interface TaskSuccess {
  readonly counters: Counters;
  readonly notes: readonly string[];
  readonly skipped: { readonly rows: number; readonly examples: readonly string[] };
  readonly records: number;
  readonly spills: number;
  /** The part file of this attempt, under a name of its own until the job commits. */
  readonly partFile: { readonly path: string; readonly finalName: string } | null;
  /** Encoded batches, when the job has no output folder. */
  readonly batches: readonly Uint8Array[];
}

/** A task that throws still has a result. Only a task that is lost with its process or thread has none. */
export type TaskResult = TaskSuccess | { readonly error: TaskError };
