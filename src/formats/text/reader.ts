import { Column } from '../../frame/column';
import { KeyVal } from '../../frame/keyval';
import type { CsvShared } from '../csv/plan-types';
import type { FormatReader } from '../format';
import { readLines } from '../source/lines';
import { type LinePiece, linesIn, planLines } from './lines';
import type { TextOptions } from './options';

/** V8 gives a string of more than 128 KB pages of its own, which costs more than reading it. */
const BLOCK_BYTES = 120 << 10;

const patterned = (): typeof import('./patterned') => require('./patterned');

/** What is shared is `null` for plain lines. */
export const textReader: FormatReader<TextOptions, CsvShared | null, LinePiece['detail']> = {
  async plan(request) {
    const { files, options, splitSize } = request;
    const pieces = await planLines(files, splitSize, options.encoding);
    return options.pattern === undefined
      ? { shared: null, pieces, notes: [] }
      : patterned().planPatterned(request, pieces);
  },

  async *read(piece, shared, context) {
    if (shared) return yield* patterned().readPatterned(piece, shared, context);
    const { source } = piece.detail;
    for await (const { bytes } of readLines(piece, source, { context, blockSize: BLOCK_BYTES })) {
      yield KeyVal.of(null, Column.ofStrings(linesIn(bytes, source.encoding)));
    }
  },
};
