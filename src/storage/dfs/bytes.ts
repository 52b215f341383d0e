import { pipeline } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { TsmrError } from '../../common/errors';
import { notAFile } from '../errors';
import type { FileStatus, FileWriter } from '../file-system';
import type { CreateOptions, HadoopFileSystem } from '../hadoop-file-system';
import { fileSystemOf } from '../registry';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const CHUNK_BYTES = 2 ** 20;

/** A range of a file. Each chunk is overwritten by the next. */
export async function* chunksOf(
  file: FileStatus,
  start: number = 0,
  end: number = Infinity,
): AsyncGenerator<Uint8Array> {
  if (file.isFolder) throw notAFile(file.path, 'Add /* for the files in it.');
  const reader = await fileSystemOf(file.path).open(file.path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, file.size + 1));
    for (let position = start; position < end; position += buffer.length) {
      const count = await reader.read(buffer.subarray(0, end - position), position);
      if (count > 0) yield buffer.subarray(0, count);
      if (count < buffer.length) return;
      // Reads do not wait for the event loop, so a long copy would not notice an interrupt.
      await setImmediate();
    }
  } finally {
    await reader.close();
  }
}

export async function* joinedChunks(
  files: readonly FileStatus[],
  read: typeof chunksOf = chunksOf,
): AsyncGenerator<Uint8Array> {
  for (const file of files) yield* read(file);
}

async function* copies(chunks: Chunks): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

export async function gather(chunks: Chunks): Promise<Buffer> {
  const parts: Buffer[] = [];
  for await (const part of copies(chunks)) parts.push(part);
  return Buffer.concat(parts);
}

/** Like `chunksOf`, with gzip undone. */
export async function* unzippedChunksOf(file: FileStatus): AsyncGenerator<Uint8Array> {
  if ((await gather(chunksOf(file, 0, 2))).toString('hex') !== '1f8b') return yield* chunksOf(file);
  try {
    yield* pipeline(copies(chunksOf(file)), createGunzip({ chunkSize: 2 ** 16 }), () => {});
  } catch (error) {
    if (error instanceof TsmrError) throw error;
    throw new TsmrError('BAD_DATA', `${file.path} is a damaged gzip file: ${(error as Error).message}.`);
  }
}

/** Writes all the chunks and closes the file, or leaves nothing. */
export async function fill(writer: FileWriter, chunks: Chunks): Promise<void> {
  try {
    for await (const chunk of chunks) await writer.write(chunk);
  } catch (error) {
    await writer.abort();
    throw error;
  }
  await writer.close();
}

/** The file appears whole or not at all, on any file system. */
export async function writeFile(path: string, chunks: Chunks, options: CreateOptions = {}): Promise<void> {
  const { overwrite, replication, blockSize } = options;
  const fileSystem: Pick<HadoopFileSystem, 'create'> = fileSystemOf(path);
  await fill(await fileSystem.create(path, { overwrite, replication, blockSize }), chunks);
}
