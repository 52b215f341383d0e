import { TsmrError } from '../../common/errors';
import type { Piece } from '../format';
import { lineNumberAt } from '../source/line-number';
import type { Source } from '../source/source';

const SKIP_ADVICE = "`onBadRow: 'skip'` drops such rows.";
const MOST_BYTES_TO_COUNT = 32 * 1024 * 1024;

type SourcePiece = Piece<{ readonly source: Source }>;

export interface Fault {
  /** Of the row or field in the file. */
  readonly offset: number;
  readonly column?: string;
  readonly problem: string;
  readonly advice: string;
}

function describe(path: string, place: string, { column, problem }: Fault): string {
  return `${path}, ${place}${column === undefined ? '' : `, column '${column}'`}: ${problem}.`;
}

/**
 * The place and the problem of a row that was skipped. Finding the line reads the file up to there, which every piece
 * of a large file would do again, so far into one the place is a byte offset.
 */
export async function describeFault(piece: SourcePiece, fault: Fault): Promise<string> {
  const isNear = fault.offset <= MOST_BYTES_TO_COUNT;
  return describe(piece.file.path, isNear ? await lineOf(piece, fault) : `byte ${fault.offset}`, fault);
}

async function lineOf({ file, detail }: SourcePiece, { offset }: Fault): Promise<string> {
  return `line ${await lineNumberAt(file, detail.source, offset)}`;
}

/**
 * A column is parsed inside the code that touches it, which cannot wait for a line to be counted. So the error starts
 * with a byte offset, and the reader puts the line in its place before the error leaves the task.
 */
export class BadRow extends TsmrError {
  readonly #piece: SourcePiece;
  readonly #fault: Fault;

  constructor(piece: SourcePiece, fault: Fault) {
    super('BAD_DATA', `${describe(piece.file.path, `byte ${fault.offset}`, fault)} ${fault.advice} ${SKIP_ADVICE}`);
    this.#piece = piece;
    this.#fault = fault;
  }

  async findLine(): Promise<void> {
    const line = await lineOf(this.#piece, this.#fault);
    const message = `${describe(this.#piece.file.path, line, this.#fault)} ${this.#fault.advice} ${SKIP_ADVICE}`;
    this.stack = this.stack?.replace(this.message, () => message);
    this.message = message;
  }
}
