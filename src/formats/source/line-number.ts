import type { FileStatus } from '../../storage/file-system';
import { openBytes } from './byte-stream';
import type { Source } from './source';

export const LF = 10;
export const CR = 13;
const BLOCK_BYTES = 1024 * 1024;

/** The line, counted from 1, that holds this offset. It reads the file up to there, so it is for messages only. */
export async function lineNumberAt(file: FileStatus, source: Source, offset: number): Promise<number> {
  const stream = await openBytes(file, source, 0);
  try {
    const block = Buffer.allocUnsafe(Math.min(offset, BLOCK_BYTES));
    let line = 1;
    let previous = 0;
    for (let left = offset; left > 0; left -= block.length) {
      const bytes = block.subarray(0, await stream.read(block.subarray(0, left)));
      for (let at = bytes.indexOf(CR); at >= 0; at = bytes.indexOf(CR, at + 1)) line++;
      for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) {
        if ((at > 0 ? bytes[at - 1] : previous) !== CR) line++;
      }
      previous = bytes[bytes.length - 1];
    }
    return line;
  } finally {
    await stream.close();
  }
}
