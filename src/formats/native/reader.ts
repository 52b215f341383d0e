import type { Table } from '@uwdata/flechette';
import type { Column } from '../../frame/column';
import { type ColumnData, type ColumnType, dataFromValues, missingData, valuesOf } from '../../frame/column-data';
import { concatFrames } from '../../frame/concat';
import { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import type { FileStatus } from '../../storage/file-system';
import { fileSystemOf } from '../../storage/registry';
import { mapFiles } from '../bytes';
import { type FormatReader, type Piece, usedTooLate } from '../format';
import { conform, longIntegerNote, type TableSchema, unite } from '../table-schema';
import { type ArrowDetail, cutArrowFile, damaged, decodeTable, tablesIn } from './arrow-input';
import type { ArrowBatch, BatchAt } from './batches';
import { ENCODINGS } from './encodings';
import { declaredColumns, foreignColumns } from './foreign';
import { assemble, type Header, METADATA_KEY, parseHeader } from './layout';

export interface NativeShared {
  /** Every file is in key order by itself. */
  readonly sortedByKey: boolean;
  /** Of the files that other tools wrote. */
  readonly foreign: TableSchema;
  readonly longIntegers: readonly string[];
}

/** Other tools carry a schema's metadata along when they rewrite a table, so it counts only if it still fits. */
function headerOf({ schema }: Table, file: FileStatus): Header | null {
  const header = parseHeader(schema.metadata?.get(METADATA_KEY), file.path);
  if (header?.encodings.length !== schema.fields.length) return null;
  const names = new Set(schema.fields.map(({ name }) => name));
  const { keys, values } = header.layout;
  const isIntact =
    [...(keys?.fields ?? []), ...values.fields].every((name) => names.has(name)) &&
    schema.fields.every(({ type }, index) => type.typeId === ENCODINGS[header.encodings[index]]?.arrowType.typeId);
  return isIntact ? header : null;
}

/** A field that serves batches of several types holds plain values, which go back into their own kind of storage. */
function asType(data: ColumnData, type: ColumnType): ColumnData {
  if (data.type === type) return data;
  const values = valuesOf(data);
  if (type === 'any') return { type, values };
  const narrowed = dataFromValues(values);
  return narrowed.type === type ? narrowed : missingData(type, values.length);
}

function storedPairs(table: Table, header: Header, batchAt: BatchAt): KeyVal {
  const ownLayout = table.batchMetadata?.[0]?.get(METADATA_KEY);
  const indexes = new Map(table.names.map((name, index) => [name, index]));
  return assemble(ownLayout ? JSON.parse(ownLayout) : header.layout, table.numRows, (field, type) => {
    const index = indexes.get(field) as number;
    return asType(ENCODINGS[header.encodings[index]].decode(batchAt(index, field)), type);
  });
}

/** Parts with no rows say nothing of the columns, unless all are so. */
function emptyOf(parts: readonly { empty: KeyVal; hasRows: boolean }[]): KeyVal | undefined {
  const framed = parts.filter(({ empty }) => empty.valueItems instanceof Frame);
  const filled = parts.filter(({ hasRows }) => hasRows);
  const telling = (filled.length > 0 ? filled : framed).map(({ empty }) => empty);
  if (telling.length === 0 || !telling.every(({ valueItems }) => valueItems instanceof Frame)) return undefined;
  const frames = telling.map(({ valueItems }) => valueItems as Frame);
  const united = concatFrames(frames);
  const firstWith = (name: string): Column => (frames.find(({ columns }) => columns.includes(name)) as Frame).col(name);
  return KeyVal.of(telling[0].keyItems, new Frame(united.columns, united.columns.map(firstWith), 0));
}

interface Opened {
  readonly table: Table;
  readonly header: Header | null;
  readonly pieces: Piece<ArrowDetail>[];
}

export const nativeReader: FormatReader<object, NativeShared, ArrowDetail> = {
  async plan({ files, splitSize, revisions }) {
    const opened = await mapFiles(files, async (file, reader): Promise<Opened> => {
      try {
        const { schema, pieces } = await cutArrowFile(reader, file, splitSize);
        const table = decodeTable([schema]);
        return { table, header: headerOf(table, file), pieces };
      } catch (error) {
        throw damaged(file, error);
      }
    });
    const longIntegers = revisions.flat() as string[];
    const notes = longIntegers.map(longIntegerNote);
    const declared = opened.filter(({ header }) => !header).map(({ table }) => declaredColumns(table, longIntegers));
    const foreign = unite(declared, notes);
    const parts = opened.map(({ header, pieces }) => ({
      hasRows: pieces.length > 0,
      empty: header ? assemble(header.layout, 0, (_, type) => missingData(type, 0)) : conform(foreign, 0, () => null),
    }));
    const sortedByKey = opened.length > 0 && opened.every(({ header }) => header?.sortedByKey);
    const pieces = opened.flatMap((file) => file.pieces);
    return { shared: { sortedByKey, foreign, longIntegers }, pieces, notes, empty: emptyOf(parts) };
  },

  async *read(piece, { foreign, longIntegers }, context) {
    const reader = await fileSystemOf(piece.file.path).open(piece.file.path, context);
    try {
      for await (const table of tablesIn(reader, piece, (bytes) => context.advance(bytes))) {
        if (table.numRows === 0) continue;
        const header = headerOf(table, piece.file);
        let isCurrent = true;
        const batchAt: BatchAt = (index, name) => {
          if (!isCurrent) throw usedTooLate(name);
          return table.children[index].data[0] as ArrowBatch;
        };
        if (header) yield storedPairs(table, header, batchAt);
        else {
          const columns = foreignColumns(piece.file, table, longIntegers, batchAt);
          yield conform(foreign, table.numRows, (name) => columns.get(name) ?? null);
        }
        isCurrent = false;
      }
    } finally {
      await reader.close();
    }
  },
};
