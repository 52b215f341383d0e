import { TsmrError } from '../../common/errors';
import { KeyVal, keyval } from '../../frame/keyval';
import type { FileStatus } from '../../storage/file-system';
import type { FormatReader, ReadContext } from '../format';
import { wholeFile } from '../pieces';
import { openBytes } from '../source/byte-stream';
import { readLines } from '../source/lines';
import { cutSource, isSeekable, type Source } from '../source/source';
import { type LinePiece, linesIn, planLines } from '../text/lines';
import type { CustomInput } from './options';

const BLOCK_BYTES = 1 << 20;
const LARGEST_WHOLE_FILE = 2 ** 30;

/** By name only, since a record may begin with any bytes. */
const binarySource = ({ path }: FileStatus): Source => ({ gzip: /\.gz$/i.test(path), start: 0 });

function planRecords(files: readonly FileStatus[], splitSize: number, recordSize?: number): LinePiece[] {
  return files.flatMap((file) => {
    const source = binarySource(file);
    return recordSize ? cutSource(file, source, splitSize, { source }) : [wholeFile(file, { source })];
  });
}

/** The records that start in the piece, in blocks. */
async function* recordsIn(
  { file, start, end, detail: { source } }: LinePiece,
  recordSize: number,
  context: ReadContext,
): AsyncGenerator<Buffer> {
  const nextRecord = (offset: number): number => Math.ceil(offset / recordSize) * recordSize;
  const stream = await openBytes(file, source, nextRecord(start), context);
  try {
    let left = isSeekable(source) ? nextRecord(end) - nextRecord(start) : Number.POSITIVE_INFINITY;
    while (left > 0) {
      const block = Buffer.allocUnsafeSlow(Math.min(left, nextRecord(BLOCK_BYTES)));
      const count = await stream.read(block);
      const stray = count % recordSize;
      if (stray > 0)
        context.skip(1, `${file.path} ends in ${stray} bytes of a record of ${recordSize}, which were left out.`);
      if (count > stray) yield block.subarray(0, count - stray);
      left = count < block.length ? 0 : left - count;
    }
    context.advance(end - start);
  } finally {
    await stream.close();
  }
}

async function allBytes(piece: LinePiece, context: ReadContext): Promise<Buffer> {
  const blocks: Buffer[] = [];
  for await (const block of recordsIn(piece, 1, context)) {
    if (Math.max(piece.file.size, blocks.push(block) * BLOCK_BYTES) <= LARGEST_WHOLE_FILE) continue;
    const way = 'Give the format a `recordSize`, or split the file.';
    throw new TsmrError(
      'LIMIT',
      `${piece.file.path} is past the limit of 1 GB for a file that is parsed whole. ${way}`,
    );
  }
  return Buffer.concat(blocks);
}

async function* chunksOf(
  piece: LinePiece,
  options: CustomInput,
  context: ReadContext,
): AsyncGenerator<string[] | Buffer> {
  if (options.mode !== 'binary') {
    for await (const { bytes } of readLines(piece, piece.detail.source, { context }))
      yield linesIn(bytes, piece.detail.source.encoding);
  } else if (options.recordSize) yield* recordsIn(piece, options.recordSize, context);
  else if (piece.file.size > 0) yield await allBytes(piece, context);
}

export const customReader: FormatReader<CustomInput, CustomInput, LinePiece['detail']> = {
  async plan({ files, options, splitSize }) {
    const { mode, recordSize, encoding } = options;
    const pieces =
      mode === 'binary' ? planRecords(files, splitSize, recordSize) : await planLines(files, splitSize, encoding);
    return { shared: options, pieces, notes: [] };
  },

  async *read(piece, options, context) {
    for await (const chunk of chunksOf(piece, options, context)) {
      const parsed = await options.parse(chunk, piece.file.path);
      if (parsed === null || parsed === undefined) continue;
      const batch = parsed instanceof KeyVal ? parsed : keyval(parsed);
      if (batch.length > 0) yield KeyVal.of(batch.keyItems, batch.valueItems);
    }
  },
};
