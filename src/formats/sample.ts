import type { FileStatus } from '../storage/file-system';
import { decodeText } from './source/encoding';
import { type Head, readHead } from './source/head';

const SAMPLE_BYTES = 1 << 16;
const SAMPLE_LINES = 200;

/** A file's head with its first lines that are not blank. A line is cut short only if it is the only one. */
export async function sampleLines(file: FileStatus, encoding?: string): Promise<Head & { lines: string[] }> {
  const head = await readHead(file, SAMPLE_BYTES, encoding);
  const lastEnd = head.isWholeFile ? -1 : Math.max(head.bytes.lastIndexOf(10), head.bytes.lastIndexOf(13));
  const text = decodeText(lastEnd > 0 ? head.bytes.subarray(0, lastEnd) : head.bytes, head.source.encoding);
  return { ...head, lines: text.split(/[\r\n]+/, SAMPLE_LINES).filter((line) => line.trim() !== '') };
}
