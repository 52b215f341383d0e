import { TsmrError } from '../../common/errors';
import type { Piece } from '../format';
import { lineNumberAt } from '../source/line-number';
import type { Source } from '../source/source';

const SKIP_ADVICE = "`onBadRow: 'skip'` drops such rows.";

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

/** The place and the problem. Finding the line reads the file up to there. */
export async function describeFault(
  { file, detail }: Piece<{ readonly source: Source }>,
  fault: Fault,
): Promise<string> {
  return describe(file.path, `line ${await lineNumberAt(file, detail.source, fault.offset)}`, fault);
}

/**
 * A column is parsed inside the code that touches it, which cannot wait for a line to be counted. So the error starts
 * with a byte offset, and the reader puts the line in its place before the error leaves the task.
 */
export class BadRow extends TsmrError {
  readonly #piece: Piece<{ readonly source: Source }>;
  readonly #fault: Fault;

  constructor(piece: Piece<{ readonly source: Source }>, fault: Fault) {
    super('BAD_DATA', `${describe(piece.file.path, `byte ${fault.offset}`, fault)} ${fault.advice} ${SKIP_ADVICE}`);
    this.#piece = piece;
    this.#fault = fault;
  }

  async findLine(): Promise<void> {
    const message = `${await describeFault(this.#piece, this.#fault)} ${this.#fault.advice} ${SKIP_ADVICE}`;
    this.stack = this.stack?.replace(this.message, () => message);
    this.message = message;
  }
}
