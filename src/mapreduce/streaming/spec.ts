import type { KeyField } from './key-fields';

// Text in a spec that meets the programs' data is Latin-1, like that data: a character is a byte.

/** Where a line of a program's output is cut into key and value. */
export interface Cut {
  readonly separator: string;
  readonly keyFields: number;
}

/** The fields of a key that a `KeyFieldBasedPartitioner` or `KeyFieldBasedComparator` looks at. */
export interface KeyFields {
  readonly separator: string;
  readonly fields: readonly KeyField[];
}

/** What every task of a streaming job needs. A command is a program and its arguments; `null` is the identity. */
export interface StreamingSpec {
  readonly mapper: readonly string[] | null;
  readonly combiner: readonly string[] | null;
  readonly reducer: readonly string[] | null;
  /** 0 for a job whose map output is its result. */
  readonly reducers: number;
  readonly mapCut: Cut;
  readonly reduceCut: Cut;
  readonly reduceInputSeparator: string;
  readonly outputSeparator: string;
  readonly partitionBy: KeyFields | null;
  readonly sortBy: KeyFields | null;
  /** 0 for no limit. */
  readonly silenceMs: number;
  readonly environment: Readonly<Record<string, string | undefined>>;
}

/** What the running job adds to its spec. */
export interface StreamingArgs extends StreamingSpec {
  readonly jobId: string;
  /** Holds the shipped files, which each task links into a folder of its own. `null` when there are none. */
  readonly filesFolder: string | null;
  /** Shared slots for the ids of running programs, since a worker that is terminated cannot stop its own. */
  readonly running: Int32Array;
}
