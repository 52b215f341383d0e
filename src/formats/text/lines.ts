import { isAscii, isUtf8 } from 'node:buffer';
import type { FileStatus } from '../../storage/file-system';
import { mapInBatches } from '../bytes';
import type { Piece } from '../format';
import { decodeText } from '../source/encoding';
import { readHead } from '../source/head';
import { CR, LF } from '../source/line-number';
import { afterLineEnd } from '../source/piece-window';
import { cutSource, type Source } from '../source/source';

export type LinePiece = Piece<{ readonly source: Source }>;

const MARK_BYTES = 512;
const LINE_END = /\r\n?|\n/;

export async function planLines(
  files: readonly FileStatus[],
  splitSize: number,
  encoding?: string,
): Promise<LinePiece[]> {
  const cut = async (file: FileStatus): Promise<LinePiece[]> => {
    const { source } = await readHead(file, MARK_BYTES, encoding);
    return cutSource(file, source, splitSize, { source });
  };
  return (await mapInBatches(files, cut)).flat();
}

/** The lines of a block, without their ends. */
export function linesIn(bytes: Buffer, encoding?: string): string[] {
  const isPlain = isAscii(bytes);
  // Each line is judged alone, or its reading would depend on which others share its block.
  const isMixed = !isPlain && encoding === undefined && !isUtf8(bytes);
  const text = isPlain || isMixed ? bytes.toString('latin1') : decodeText(bytes, encoding);
  const lines = text.split(bytes.includes(CR) ? LINE_END : '\n');
  if (lines.at(-1) === '') lines.pop();
  return isMixed ? lines.map((line) => decodeText(Buffer.from(line, 'latin1'))) : lines;
}

export function endOfLine(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
  return at;
}

/** Where a line of the block starts. For messages only. */
export function startOfLine(bytes: Buffer, line: number): number {
  let at = 0;
  for (let passed = 0; passed < line; passed++) at = afterLineEnd(bytes, endOfLine(bytes, at));
  return at;
}
