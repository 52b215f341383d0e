import type { FileReader, FileStatus } from '../storage/file-system';
import { fileSystemOf } from '../storage/registry';

export const asBuffer = (bytes: ArrayBufferView): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Stored bytes, in a buffer of their own. It is shorter than asked for at the end of the file. */
export async function readRange(reader: FileReader, start: number, end: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(end - start);
  return bytes.subarray(0, await reader.read(bytes, start));
}

const FILES_AT_ONCE = 16;

/** Visits a few files at a time. Empty files hold no records in any format, and are left out. */
export async function mapInBatches<Result>(
  files: readonly FileStatus[],
  visit: (file: FileStatus) => Promise<Result>,
): Promise<Result[]> {
  const filled = files.filter(({ size }) => size > 0);
  const results: Result[] = [];
  for (let at = 0; at < filled.length; at += FILES_AT_ONCE) {
    results.push(...(await Promise.all(filled.slice(at, at + FILES_AT_ONCE).map(visit))));
  }
  return results;
}

/** `mapInBatches` with each file open. */
export function mapFiles<Result>(
  files: readonly FileStatus[],
  use: (file: FileStatus, reader: FileReader) => Promise<Result>,
): Promise<Result[]> {
  return mapInBatches(files, async (file) => {
    const reader = await fileSystemOf(file.path).open(file.path);
    try {
      return await use(file, reader);
    } finally {
      await reader.close();
    }
  });
}
