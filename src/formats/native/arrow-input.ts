import { CompressionType, setCompressionCodec, Table, tableFromIPC } from '@uwdata/flechette';
import { TsmrError } from '../../common/errors';
import type { FileReader, FileStatus } from '../../storage/file-system';
import { readRange } from '../bytes';
import type { Piece } from '../format';
import { GrowingBytes } from '../growing-bytes';
import { unpackZstandard } from '../zstandard';
import { encodeTable } from './arrow-output';
import * as framing from './framing';
import { unpackLz4Frame } from './lz4';

const READ_AHEAD = 1 << 14;
const EXACT = { useBigInt: true, useBigIntTimestamp: true };

const readOnly = (): never => {
  throw new Error('This codec only decompresses.');
};
setCompressionCodec(CompressionType.LZ4_FRAME, { encode: readOnly, decode: unpackLz4Frame });
setCompressionCodec(CompressionType.ZSTD, { encode: readOnly, decode: unpackZstandard });

/** What a task needs besides the messages in its range. */
export interface ArrowDetail {
  /** The schema message that holds at the start of the range. */
  readonly schema: Uint8Array;
  /** From the footer. `null` in a stream, whose dictionaries come among its batches. */
  readonly dictionaries: readonly framing.Block[] | null;
}

export function damaged(file: FileStatus, cause: unknown): TsmrError {
  if (cause instanceof TsmrError) return cause;
  const reason = cause instanceof Error ? cause.message : cause;
  const message = `${file.path} is not a whole Arrow file (${reason}). Copy or write it again, or set \`inputFormat\`.`;
  return new TsmrError('BAD_DATA', message, { cause });
}

export const decodeTable = (messages: Uint8Array[]): Table => tableFromIPC(messages, EXACT);

/** Whole messages, each aligned in memory as in the file. Each lasts until the next is asked for. */
async function* messagesIn(reader: FileReader, start: number, end: number): AsyncGenerator<Buffer> {
  const room = new GrowingBytes();
  let window: Buffer = Buffer.alloc(0);
  for (let at = start; at < end;) {
    const need = async (bytes: number): Promise<void> => {
      if (window.length >= bytes) return;
      if (at + bytes <= end) {
        const count = await reader.read(room.extend(Math.min(end - at, bytes + READ_AHEAD)), at);
        window = room.take().subarray(0, count);
      }
      if (window.length < bytes) throw new Error(`it is cut off in the message at byte ${at}`);
    };
    await need(framing.PREFIX_BYTES);
    if (!framing.startsMessage(window)) throw new Error(`no message starts at byte ${at}`);
    let length = framing.headerLength(window);
    if (length === framing.PREFIX_BYTES) return;
    await need(length);
    length += framing.bodyLength(window);
    await need(length);
    yield window.subarray(0, length);
    window = window.subarray(length);
    at += length;
  }
}

/** A file is cut between the batches that its footer lists. A stream has no such list and stays whole. */
export async function cutArrowFile(
  reader: FileReader,
  file: FileStatus,
  splitSize: number,
): Promise<{ schema: Uint8Array; pieces: Piece<ArrowDetail>[] }> {
  const tail = await readRange(reader, Math.max(0, file.size - READ_AHEAD), file.size);
  const footerBytes = framing.footerLength(tail);
  if (footerBytes === 0) return wholeStream(reader, file, tail);
  if (footerBytes > file.size) throw new Error('its footer is longer than the file');
  const footer =
    footerBytes <= tail.length
      ? tail.subarray(-footerBytes)
      : await readRange(reader, file.size - footerBytes, file.size);
  const { dictionaries, records } = framing.takeBlocks(footer);
  const stream = encodeTable(new Table(tableFromIPC(Buffer.concat([framing.MAGIC, footer])).schema, []), 'stream');
  const schema = Uint8Array.from(stream.subarray(0, framing.headerLength(stream)));
  const pieces: Piece<ArrowDetail>[] = [];
  for (const block of records) {
    const last = pieces.at(-1);
    const follows = last !== undefined && last.end === block.start && last.end - last.start < splitSize;
    if (follows) pieces.pop();
    const start = follows ? last.start : block.start;
    pieces.push({ file, start, end: framing.endOf(block), detail: { schema, dictionaries } });
  }
  return { schema, pieces };
}

async function wholeStream(reader: FileReader, file: FileStatus, tail: Buffer): ReturnType<typeof cutArrowFile> {
  const isFile = (await readRange(reader, 0, framing.MAGIC.length)).equals(framing.MAGIC);
  if (isFile && !tail.subarray(-framing.PREFIX_BYTES).equals(framing.END_OF_STREAM)) throw new Error('it is cut off');
  const start = isFile ? framing.MAGIC.length : 0;
  const { value: first } = await messagesIn(reader, start, file.size).next();
  if (!first || framing.kindOf(first) !== framing.MessageKind.schema) throw new Error('it has no schema');
  const schema = Uint8Array.from(first);
  return { schema, pieces: [{ file, start, end: file.size, detail: { schema, dictionaries: null } }] };
}

/** One table for each record batch of the piece. Each lasts until the next is asked for. */
export async function* tablesIn(
  reader: FileReader,
  { file, start, end, detail }: Piece<ArrowDetail>,
  advance: (bytes: number) => void,
): AsyncGenerator<Table> {
  try {
    let preamble = [detail.schema];
    for (const block of detail.dictionaries ?? []) {
      preamble.push(await readRange(reader, block.start, framing.endOf(block)));
    }
    for await (const message of messagesIn(reader, start, end)) {
      advance(message.length);
      const kind = framing.kindOf(message);
      if (kind === framing.MessageKind.schema) preamble = [new Uint8Array(message)];
      else if (kind === framing.MessageKind.dictionary) preamble.push(new Uint8Array(message));
      else {
        yield decodeTable([...preamble, message]);
      }
    }
  } catch (error) {
    throw damaged(file, error);
  }
}
