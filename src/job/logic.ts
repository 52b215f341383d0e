import type { Items } from '../frame/items';
import type { KeyVal } from '../frame/keyval';

/**
 * Names the code of a job in a form that can travel: `require(module)[name](args, context)` gives its `TaskLogic`.
 * Each task makes its own, so the logic may keep state for the length of one task.
 */
export interface Program<Args = unknown> {
  /** The `__filename` of the module that exports the factory. */
  readonly module: string;
  readonly name: string;
  /** Anything that structured cloning can copy. Worker threads share a `SharedArrayBuffer` without a copy. */
  readonly args: Args;
  /** Further modules that the logic loads by path, which a cluster backend has to ship. */
  readonly imports?: readonly string[];
  /** Users' code may loop for ever, so it never runs on the calling thread, however small the input. */
  readonly runsUserCode?: boolean;
}

export interface TaskContext {
  /** The number of this map or reduce task. Map tasks are numbered in input order. */
  readonly task: number;
  /** The file of the current chunk; `null` for data from memory, and in reduce. */
  readonly file: string | null;
  /** The byte range of `file` that is being read. */
  readonly range: { readonly start: number; readonly end: number };
  /** Which entry of the job's `sources` the current chunk is from. */
  readonly source: number;
  /** Bytes that this task may hold. */
  readonly memoryLimit: number;
  count(group: string, name: string, amount: number): void;
  note(text: string): void;
  status(text: string): void;
}

/** A `KeyVal` is emitted as it is, `null` and `undefined` emit nothing, and anything else is keyless values. */
export type Emitted = unknown;

/** Any of these may return a promise, or a generator of `KeyVal`s or `[key, value]` pairs. */
export interface TaskLogic {
  /** The identity when left out. */
  map?(chunk: KeyVal): Emitted;
  /** Promises that the map neither keeps nor emits anything of its chunk, so that readers may fill the same arrays again. */
  readonly keepsNoChunk?: boolean;
  /** After the task's last chunk, for a map that gathers state. */
  finishMap?(): Emitted;
  /** Values without rows, which every reducer's `expectLayout` gets: one may receive no row with these columns. */
  layout?(): Items | undefined;
  expectLayout?(values: Items): void;
  /** The reducer of each of these keys, in place of the engine's own hash. */
  partition?(keys: Items, reducers: number): Int32Array;
  /** Like `reduce`, on part of a key's values, any number of times. */
  combine?(key: unknown, values: Items): Emitted;
  /** Once per key, in key order, with the values in input order. */
  reduce?(key: unknown, values: Items): Emitted;
  /** In place of `combine`, for many keys at once. */
  combineGroups?(groups: Groups): Emitted;
  /** In place of `reduce`, for many complete groups at once. */
  reduceGroups?(groups: Groups): Emitted;
  /** After the task's last key. */
  finishReduce?(): Emitted;
  /** Last of all in a task that has not failed. Throwing fails the task. */
  verify?(): void;
  /** Always, at the end of a task. */
  dispose?(): void;
}

/** Distinct keys. The values of key `i` are the rows from `offsets[i]` up to `offsets[i + 1]`. */
export interface Groups {
  readonly keys: Items;
  readonly offsets: Int32Array;
  readonly values: Items;
}

/** Like `Groups`, but a key may come again, and `offsets` is `null` when each row has a key of its own. */
export interface Runs {
  readonly keys: Items;
  readonly offsets: Int32Array | null;
  readonly values: Items;
}

export type LogicFactory<Args> = (args: Args, context: TaskContext) => TaskLogic | Promise<TaskLogic>;
