import { TsmrError } from '../common/errors';
import type { KeyVal } from '../frame/keyval';
import type { FileStatus, FileWriter, ReadOptions } from '../storage/file-system';

/** What `csv()`, `text()` and their kin return: plain data, so that it can travel to any task. */
export interface Format<Options extends object = object> {
  readonly name: string;
  readonly options: Options;
}

/** The part of one file that a task reads in one go. Records belong to the piece in which they start. */
export interface Piece<Detail = unknown> {
  readonly file: FileStatus;
  readonly start: number;
  readonly end: number;
  /** What the reader needs to know of this file or range alone. */
  readonly detail: Detail;
}

/** How a whole input is to be read, decided once before its tasks start. Plain data. */
export interface ReadPlan<Shared = unknown, Detail = unknown> {
  /** What holds for every piece, such as column names and types. */
  readonly shared: Shared;
  /** In input order. */
  readonly pieces: readonly Piece<Detail>[];
  /** What was inferred, skipped or suspicious, as sentences for the user. */
  readonly notes: readonly string[];
  /** No rows, but the input's columns and their types. Absent when the records are not frames. */
  readonly empty?: KeyVal;
}

export interface PlanRequest<Options extends object = object> {
  readonly files: readonly FileStatus[];
  readonly options: Options;
  /** The size to aim at for pieces. `cutFile` in `pieces.ts` applies it. */
  readonly splitSize: number;
  /** The `revision` of each `Replan` that tasks threw under earlier plans for this input, oldest first. */
  readonly revisions: readonly unknown[];
}

/** The counter group for lines that hold no data, such as comments. A job's notes give its totals. */
export const PASSED_OVER = 'Passed over';

export interface ReadContext extends Required<ReadOptions> {
  /** Set if only so many rows will be looked at. The reader may end the piece after them. */
  readonly rowsWanted?: number;
  /** Set if nothing of a chunk is used once the next is asked for, so that the reader may fill the same arrays again. */
  readonly keepsNoChunk?: boolean;
  /** Tells the user something. Equal sentences from several tasks are shown once. */
  note(text: string): void;
  /** Reports stored bytes read since the last call, for progress and counters. */
  advance(bytes: number): void;
  /** Counts rows that were dropped on request. The job's notes give the total and the first few examples. */
  skip(rows: number, example?: string): void;
}

/**
 * Thrown by a reader that finds the plan wrong: a column's type changes late, or a piece was cut inside quotes.
 * The job then starts over on a new plan. Of several failing tasks, the earliest in input order decides.
 */
export class Replan extends Error {
  constructor(readonly revision: unknown) {
    super('The input has to be planned again.');
  }
}

/** For a column that is first touched after its chunk has gone. */
export function usedTooLate(name: string): TsmrError {
  const way = 'Emit it, or read its values inside that call.';
  return new TsmrError('BAD_ARGUMENT', `Column '${name}' was first used after its map call had ended. ${way}`);
}

export interface FormatReader<Options extends object = object, Shared = unknown, Detail = unknown> {
  /** Any record may bring a new column, so only reading them all shows that a column is absent. */
  readonly findsColumnsLate?: true;
  plan(request: PlanRequest<Options>): Promise<ReadPlan<Shared, Detail>>;
  /**
   * The piece's records as chunks, none of them empty. A column that is parsed when first touched stays readable
   * only until the next chunk is asked for, so a consumer that keeps a chunk calls `materialize()` on it first.
   */
  read(piece: Piece<Detail>, shared: Shared, context: ReadContext): AsyncIterable<KeyVal>;
}

export interface BatchWriter {
  write(batch: KeyVal): Promise<void>;
  /** Writes whatever ends the format. The caller closes the file. */
  finish(): Promise<void>;
}

export interface FormatWriter<Options extends object = object> {
  /** For part files, such as `.csv`. */
  extension(options: Options): string;
  /** `sortedByKey` marks a reduced result; a format that can record it lets `fromDfs` restore the order. */
  open(file: FileWriter, options: Options, properties: { sortedByKey: boolean }): BatchWriter;
}
