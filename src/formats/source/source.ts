import type { FileStatus } from '../../storage/file-system';
import type { Piece } from '../format';
import { cutFile, wholeFile } from '../pieces';

/** How a file of text is stored. Plain data. Offsets count the bytes that are left after unpacking and recoding. */
export interface Source {
  readonly gzip: boolean;
  /** An encoding such as UTF-16, which is turned into UTF-8 as the file is read. */
  readonly recodeFrom?: string;
  /** What to pass to `decodeText` along with the bytes that are read. */
  readonly encoding?: string;
  /** The offset after any byte-order mark. */
  readonly start: number;
}

/** Whether the file can be entered in the middle. */
export function isSeekable(source: Source): boolean {
  return !source.gzip && source.recodeFrom === undefined;
}

/** The file's pieces: several if it can be entered in the middle, and otherwise one. */
export function cutSource<Detail>(
  file: FileStatus,
  source: Source,
  splitSize: number,
  detail: Detail,
): Piece<Detail>[] {
  return isSeekable(source) ? cutFile(file, splitSize, detail) : [wholeFile(file, detail)];
}
