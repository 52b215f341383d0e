// Walks over the records of a piece, a cache-sized block at a time.

import { type Piece, type ReadContext, Replan } from '../format';
import { CR, LF } from '../source/line-number';
import { MAX_LINE_BYTES, PieceWindow } from '../source/piece-window';
import type { Fault } from './faults';
import type { CsvDetail, Revision } from './plan-types';
import type { Scanner } from './scanner';

const BLOCK_BYTES = 256 * 1024;
/** A wide file gets larger blocks, so that the cost of making a column is still spread over many rows. */
const BLOCK_BYTES_PER_FIELD = 4 * 1024;
const MOST_BLOCK_BYTES = 8 * 1024 * 1024;
const FILLERS = [LF, CR, 0, 0x1a];

/** Whole lines that are indexed in the scanner, until the next block is asked for. */
export interface Block {
  /** In the file, of the scanner's first byte. */
  readonly offset: number;
  /** The bytes of data that the scanner holds. */
  readonly length: number;
  readonly lineCount: number;
  /** Whether the last line is the file's last and has no line end, so that it may have been cut off. */
  readonly endsOpen: boolean;
  /** Stands in for a line that opens a quote and does not close it. */
  readonly fault?: Fault;
}

/** Without what follows a file's data: line ends, and the zeros that a power loss leaves. */
function trimmedLength(bytes: Buffer): number {
  let length = bytes.length;
  while (length > 0 && FILLERS.includes(bytes[length - 1])) length--;
  return length;
}

/** The first `lineCount` lines less the empty ones at their end. */
function beforeEmptyLines(scanner: Scanner, lineCount: number): number {
  let count = lineCount;
  while (count > 0 && scanner.lineStart(count - 1) === scanner.lineEnd(count - 1)) count--;
  return count;
}

function linesBefore(scanner: Scanner, lineCount: number, offset: number): number {
  let count = lineCount;
  while (count > 0 && scanner.lineStart(count - 1) >= offset) count--;
  return count;
}

/** Throws a `Replan` if the piece's last record runs on past the line at which the next piece will start. */
export async function* readBlocks(
  piece: Piece<CsvDetail>,
  scanner: Scanner,
  context?: ReadContext,
): AsyncGenerator<Block> {
  const { source, layout, firstRow } = piece.detail;
  const width = layout.names.length;
  const blockSize = Math.min(MOST_BLOCK_BYTES, Math.max(BLOCK_BYTES, width * BLOCK_BYTES_PER_FIELD));
  scanner.use(layout, layout.headings);
  const window = await PieceWindow.open(piece, source, { context, room: scanner.room, first: firstRow });
  try {
    for (let size = window.sizeUpTo(blockSize); !window.isFinished;) {
      const bytes = await window.fill(size);
      const { offset, atEndOfFile } = window;
      const dataLength = atEndOfFile ? trimmedLength(bytes) : bytes.length;
      const endsOpen = atEndOfFile && bytes[dataLength] !== LF && bytes[dataLength] !== CR;
      const nextPiece = window.startOfNextPiece(bytes);
      if (dataLength === 0 && atEndOfFile) break;
      const displaced = scanner.input[dataLength];
      if (endsOpen) scanner.input[dataLength] = LF;
      const scanned = scanner.scan(dataLength + Number(atEndOfFile), width);
      scanner.input[dataLength] = displaced;
      const sound = scanner.kernels.countSoundLines(scanned);
      // Empty lines wait for a later one that is not, since those at the end of a file are no missing values.
      const settled = width === 1 && !atEndOfFile && sound === scanned ? beforeEmptyLines(scanner, sound) : sound;
      const lineCount = linesBefore(scanner, size > MAX_LINE_BYTES ? sound : settled, window.end - offset);

      if (lineCount > 0) {
        const isLast = atEndOfFile && scanner.lineEnd(lineCount - 1) >= dataLength;
        const length = scanner.lengthOf(lineCount, bytes);
        if (nextPiece >= 0 && length > nextPiece) throw new Replan({ kind: 'cuts' } satisfies Revision);
        window.consume(isLast ? bytes.length : length);
        yield { offset, length: dataLength, lineCount, endsOpen: endsOpen && isLast };
      } else if (sound < scanned || atEndOfFile || (size > MAX_LINE_BYTES && scanner.kernels.sawQuotedLineEnd.value)) {
        const isCutOff = endsOpen && !bytes.includes(LF) && !bytes.includes(CR);
        const problem = 'a quoted field that starts in this row is not closed properly';
        const advice = 'If quotes are plain text in this file, set `quote: null`.';
        yield { offset, length: dataLength, lineCount, endsOpen: isCutOff, fault: { offset, problem, advice } };
        await window.skipLine();
      } else {
        size = await window.widen(size);
        continue;
      }
      size = window.sizeUpTo(blockSize);
    }
  } finally {
    await window.close();
  }
}
