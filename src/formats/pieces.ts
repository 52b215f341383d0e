import type { FileStatus } from '../storage/file-system';
import type { Piece } from './format';

/** Byte ranges of about `splitSize` that cover the file from `start`, and never cross a block boundary. */
export function cutFile<Detail>(file: FileStatus, splitSize: number, detail: Detail, start = 0): Piece<Detail>[] {
  const blockSize = file.blockSize ?? file.size;
  const pieces: Piece<Detail>[] = [];
  for (let at = start; at < file.size;) {
    const blockEnd = Math.min(file.size, (Math.floor(at / blockSize) + 1) * blockSize);
    const remaining = Math.max(1, Math.round((blockEnd - at) / splitSize));
    const end = at + Math.ceil((blockEnd - at) / remaining);
    pieces.push({ file, start: at, end, detail });
    at = end;
  }
  return pieces;
}

/** One piece, for a file that cannot be entered in the middle. */
export function wholeFile<Detail>(file: FileStatus, detail: Detail): Piece<Detail> {
  return { file, start: 0, end: file.size, detail };
}
