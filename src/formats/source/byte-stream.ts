import type { ZlibOptions } from 'node:zlib';
import { TsmrError } from '../../common/errors';
import type { FileReader, FileStatus, ReadOptions } from '../../storage/file-system';
import { fileSystemOf } from '../../storage/registry';
import { iconv } from './encoding';
import { isSeekable, type Source } from './source';

/** A block is unpacked in one go, to at most a thousand times its size. */
const BLOCK_BYTES = 64 * 1024;

/** A file's bytes in order, unpacked and recoded. */
export interface ByteStream {
  /** Returns the count: less than asked for only at the end of the file. */
  read(into: Uint8Array): Promise<number>;
  /** How far into the stored file the reading has come. */
  readonly storedPosition: number;
  close(): Promise<void>;
}

class StoredBytes implements ByteStream {
  constructor(
    private readonly reader: FileReader,
    public storedPosition: number,
  ) {}

  async read(into: Uint8Array): Promise<number> {
    const count = await this.reader.read(into, this.storedPosition);
    this.storedPosition += count;
    return count;
  }

  close(): Promise<void> {
    return this.reader.close();
  }
}

async function* blocksOf(stored: StoredBytes): AsyncGenerator<Buffer> {
  // Starts small, since planning wants only the first lines of each file.
  for (let size = BLOCK_BYTES / 16; ; size = Math.min(2 * size, BLOCK_BYTES)) {
    const block = Buffer.allocUnsafe(size);
    const count = await stored.read(block);
    if (count > 0) yield block.subarray(0, count);
    if (count < size) return;
  }
}

/** On this thread: with Node's own streams, handing blocks to another costs a small file more than unpacking it. */
async function* gunzip(blocks: AsyncIterable<Buffer>, path: string): AsyncGenerator<Buffer> {
  const { Gunzip } = require('minizlib') as typeof import('minizlib');
  const options: ZlibOptions = { chunkSize: BLOCK_BYTES };
  const unpacker = new Gunzip(options);
  const unpacked: Buffer[] = [];
  let cause: Error | undefined;
  unpacker.on('data', (block) => unpacked.push(block));
  unpacker.on('error', (error) => {
    cause = error as Error;
  });
  try {
    for await (const block of blocks) {
      unpacker.write(block);
      if (cause) break;
      yield* unpacked.splice(0);
    }
    unpacker.end();
  } finally {
    unpacker.close();
  }
  if (!cause) return yield* unpacked;
  const advice = 'Copy it again, or unpack what is left of it with `gzip -dc`.';
  throw new TsmrError('BAD_DATA', `${path} is a damaged or cut-off gzip file (${cause.message}). ${advice}`, { cause });
}

async function* recode(blocks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const decoder = iconv().getDecoder(encoding);
  for await (const block of blocks) yield Buffer.from(decoder.write(block));
  yield Buffer.from(decoder.end() ?? '');
}

class UnpackedBytes implements ByteStream {
  private rest: Buffer = Buffer.alloc(0);

  constructor(
    private readonly stored: StoredBytes,
    private readonly blocks: AsyncGenerator<Buffer>,
    private toSkip: number,
  ) {}

  get storedPosition(): number {
    return this.stored.storedPosition;
  }

  async read(into: Uint8Array): Promise<number> {
    let count = 0;
    while (count < into.length) {
      if (this.rest.length === 0) {
        const next = await this.blocks.next();
        if (next.done) break;
        this.rest = next.value.subarray(this.toSkip);
        this.toSkip = Math.max(0, this.toSkip - next.value.length);
      }
      const copied = this.rest.copy(into, count);
      this.rest = this.rest.subarray(copied);
      count += copied;
    }
    return count;
  }

  async close(): Promise<void> {
    await this.blocks.return(undefined);
    await this.stored.close();
  }
}

/** The bytes from `offset` on. */
export async function openBytes(
  file: FileStatus,
  source: Source,
  offset: number,
  options?: ReadOptions,
): Promise<ByteStream> {
  const reader = await fileSystemOf(file.path).open(file.path, options);
  if (isSeekable(source)) return new StoredBytes(reader, offset);
  const stored = new StoredBytes(reader, 0);
  const unpacked = source.gzip ? gunzip(blocksOf(stored), file.path) : blocksOf(stored);
  return new UnpackedBytes(stored, source.recodeFrom ? recode(unpacked, source.recodeFrom) : unpacked, offset);
}
