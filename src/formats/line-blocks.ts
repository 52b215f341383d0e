import { Column } from '../frame/column';
import { KeyVal } from '../frame/keyval';
import type { Format, FormatReader, FormatWriter, Piece } from './format';
import { readHead } from './source/head';
import { readLines } from './source/lines';
import { cutSource, type Source } from './source/source';

interface LineBlocksOptions {
  /** Starts each line with its offset in the file and this separator. */
  readonly afterOffset?: string;
}

const HEAD_BYTES = 16;

/**
 * Text on its way to and from other programs. A record is a block of whole lines that each end in LF, held as a
 * Latin-1 string: a character is a byte, so any encoding passes through unharmed and sorts in byte order.
 */
export function lineBlocks(options: LineBlocksOptions = {}): Format<LineBlocksOptions> {
  return { name: 'line blocks', options };
}

export function blockBatch(block: string): KeyVal {
  return KeyVal.of(null, Column.of({ type: 'any', values: [block] }));
}

/** As in Hadoop, CR and CRLF end a line too. */
export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export const lineBlocksReader: FormatReader<LineBlocksOptions, LineBlocksOptions, Source> = {
  async plan({ files, options, splitSize }) {
    const pieces: Piece<Source>[][] = [];
    for (const file of files) {
      const { source } = await readHead(file, HEAD_BYTES);
      pieces.push(cutSource(file, source, splitSize, source));
    }
    return { shared: options, pieces: pieces.flat(), notes: [] };
  },

  async *read(piece, { afterOffset }, context) {
    for await (const { bytes, offset } of readLines(piece, piece.detail, { context })) {
      let text = bytes.toString('latin1');
      if (!text.endsWith('\n')) text += '\n';
      if (afterOffset) text = text.replace(/[^\r\n]*(?:\r\n?|\n)/g, (line, at) => offset + at + afterOffset + line);
      yield blockBatch(withLineFeeds(text));
    }
  },
};

export const lineBlocksWriter: FormatWriter = {
  extension: () => '',
  open: (file) => ({
    async write(batch) {
      for (const block of batch.values) await file.write(Buffer.from(block, 'latin1'));
    },
    finish: async () => undefined,
  }),
};
