import type { Piece } from '../format';
import { wholeFile } from '../pieces';
import { CR, LF } from '../source/line-number';
import { PieceWindow } from '../source/piece-window';
import { readBlocks } from './blocks';
import type { CsvDetail } from './plan-types';
import { Scanner } from './scanner';

/** For each of the rising `offsets`, the first record that starts there or later. Reads the file up to the last. */
async function recordStarts({ file, detail }: Piece<CsvDetail>, offsets: readonly number[]): Promise<number[]> {
  const starts: number[] = [];
  const scanner = Scanner.take();
  try {
    for await (const { offset, lineCount } of readBlocks(wholeFile(file, detail), scanner)) {
      const reach = lineCount === 0 ? offset : offset + scanner.lineStart(lineCount - 1);
      for (let line = 0; starts.length < offsets.length && offsets[starts.length] <= reach && line <= lineCount;) {
        const start = line === 0 ? 0 : scanner.lineStart(line);
        const isMidLineEnd = start > 0 && scanner.input[start] === LF && scanner.input[start - 1] === CR;
        if (offset + start >= offsets[starts.length] && !isMidLineEnd) starts.push(offset + start);
        else if (++line === lineCount) break;
      }
      if (starts.length === offsets.length) break;
    }
  } finally {
    scanner.release();
  }
  return offsets.map((_, index) => starts[index] ?? file.size);
}

/** One file's pieces, with every cut moved to the start of a record. */
export async function alignPieces(pieces: readonly Piece<CsvDetail>[]): Promise<Piece<CsvDetail>[]> {
  if (pieces.length < 2) return [...pieces];
  const [{ file }] = pieces;
  const detail = { ...pieces[0].detail, isAligned: true };
  const cuts = await recordStarts(
    pieces[0],
    pieces.slice(1).map((piece) => piece.start),
  );
  const bounds = [...new Set([0, ...cuts, file.size])];
  return bounds.slice(1).map((end, index) => ({ file, start: bounds[index], end, detail }));
}

/** Whether the first line that starts in the piece is the middle of a record. */
export async function startsInsideQuotes(piece: Piece<CsvDetail>): Promise<boolean> {
  const window = await PieceWindow.open(piece, piece.detail.source, { first: piece.detail.firstRow });
  await window.close();
  const [start] = await recordStarts(piece, [window.offset]);
  return start !== window.offset;
}
