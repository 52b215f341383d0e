import { TsmrError } from '../../common/errors';
import type { Fault } from '../csv/faults';
import { excerpt, spelling } from '../csv/field-text';
import type { Piece, ReadContext } from '../format';
import { CR, LF, lineNumberAt } from '../source/line-number';
import { readLines } from '../source/lines';
import type { Source } from '../source/source';
import { endOfLine } from '../text/lines';
import { syntaxFault } from './json-text';
import { explodedNames, type JsonlOptions } from './options';
import { type Refusal, Scanner } from './scanner';

export interface JsonlDetail {
  readonly source: Source;
  /** The file is one line with an array of records. */
  readonly isArray: boolean;
}

/** Rows that are in the scanner, until the next chunk is asked for. */
export interface Chunk {
  readonly scanner: Scanner;
  /** Of the scanner's input in the file. */
  readonly offset: number;
  /** The lines among them that gave no row. */
  readonly badLines: readonly BadLine[];
}

export interface BadLine {
  fault(): Fault;
  /** The text of a last line that was cut off, and otherwise `null`. */
  readonly cutOff: string | null;
}

const LIMITS = {
  isTooDeep: 'values are nested more than 100 deep.',
  isFull: 'the input has more than 65,000 different keys. Keys that hold data can be read with makeInputFormat.',
  isIndexFull: 'the line explodes into more than 60 million values. Leave out `explode`, or split the line.',
};

export function malformed(line: string, offset: number): Fault {
  const isSpread = /^\s*([[{]\s*|\[\s*\{.*,\s*)$/.test(line);
  const advice = isSpread
    ? "JSON Lines has one whole value on each line; `jq -c '.[]'` makes it from an array, and `jq -c .` from objects."
    : 'Correct the line, or set `inputFormat` if the file is not JSON Lines.';
  return { offset, problem: `${excerpt(line)} ${syntaxFault(line).problem}`, advice };
}

function badLine(
  input: Buffer,
  { start, reason }: Refusal,
  offset: number,
  openEnd: number,
  encoding?: string,
): BadLine {
  const end = endOfLine(input, start);
  const line = (): string => spelling(input, start, end, encoding);
  const ragged = { problem: 'the exploded arrays differ in length', advice: 'Explode one of them at a time.' };
  return {
    fault: () => (reason === 'isRagged' ? { offset: offset + start, ...ragged } : malformed(line(), offset + start)),
    cutOff: end === openEnd && syntaxFault(line()).isCutShort ? line() : null,
  };
}

/** Scans the lines that start in the piece. */
export async function* chunksOf(
  piece: Piece<JsonlDetail>,
  options: JsonlOptions,
  reading: { context?: ReadContext; blockSize?: number },
): AsyncGenerator<Chunk> {
  const { source, isArray } = piece.detail;
  const exploded = explodedNames(options);
  const scanner = Scanner.take(isArray && exploded.length === 0 ? [''] : exploded, source.encoding);
  try {
    for await (const { bytes, offset } of readLines(piece, source, { ...reading, room: scanner.room })) {
      const { length } = bytes;
      const openEnd = bytes[length - 1] === LF || bytes[length - 1] === CR ? -1 : length;
      if (openEnd >= 0) scanner.endLine(length);
      for (let start = 0; start < length;) {
        const { stop, refusals } = scanner.scan(start, length);
        const limit = LIMITS[refusals.at(-1)?.reason as keyof typeof LIMITS];
        if (limit) {
          const line = await lineNumberAt(piece.file, source, offset + stop);
          throw new TsmrError('LIMIT', `${piece.file.path}, line ${line} is past a limit: ${limit}`);
        }
        const { input } = scanner;
        // A file that is one array would lose every row to a cut, so there it is an error.
        const badLines = refusals.map((refusal) =>
          badLine(input, refusal, offset, isArray ? -1 : openEnd, source.encoding),
        );
        yield { scanner, offset, badLines };
        start = stop;
      }
    }
  } finally {
    scanner.release();
  }
}
