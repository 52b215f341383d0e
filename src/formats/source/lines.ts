import type { Piece, ReadContext } from '../format';
import { CR, LF } from './line-number';
import { PieceWindow, type Room } from './piece-window';
import type { Source } from './source';

export interface LineBlock {
  /** Whole lines with their ends (LF, CRLF or CR), though a file's last may have none. Valid until the next block. */
  readonly bytes: Buffer;
  /** Of the first byte, for `lineNumberAt`. */
  readonly offset: number;
}

function wholeLinesLength(bytes: Buffer): number {
  const afterFeed = bytes.lastIndexOf(LF) + 1;
  return afterFeed + bytes.subarray(afterFeed).lastIndexOf(CR) + 1;
}

/** The lines that start in the piece, in blocks of about `blockSize` bytes, none of them empty. */
export async function* readLines(
  piece: Piece,
  source: Source,
  { blockSize = 256 * 1024, ...options }: { context?: ReadContext; room?: Room; blockSize?: number } = {},
): AsyncGenerator<LineBlock> {
  const window = await PieceWindow.open(piece, source, options);
  try {
    for (let size = window.sizeUpTo(blockSize); !window.isFinished;) {
      const bytes = await window.fill(size);
      let length = window.startOfNextPiece(bytes);
      if (length < 0) length = window.atEndOfFile ? bytes.length : wholeLinesLength(bytes);
      const offset = window.offset;
      window.consume(length);
      if (length > 0) yield { bytes: bytes.subarray(0, length), offset };
      size = length > 0 || window.atEndOfFile ? window.sizeUpTo(blockSize) : await window.widen(size);
    }
  } finally {
    await window.close();
  }
}
