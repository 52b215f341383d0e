import type { ColumnMetaData, FileMetaData, SchemaElement, SchemaTree } from 'hyparquet' with {
  'resolution-mode': 'import',
};
import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import type { ColumnData } from '../../frame/column-data';
import type { FileReader, FileStatus } from '../../storage/file-system';
import { fileSystemOf } from '../../storage/registry';
import { mapFiles, readRange } from '../bytes';
import { type FormatReader, type Piece, Replan } from '../format';
import { conform, longIntegerNote, type TableSchema, unite } from '../table-schema';
import { canBeLong, type Field, fieldsOf } from './fields';
import { type ColumnChunk, chunksOf, decodeField, type RowGroup } from './row-group';

const { parquetMetadata, parquetSchema } = require('hyparquet/src/metadata.js');

const TRAILER_BYTES = 8;
const CHUNK_ROWS = 1 << 16;

interface Shared {
  readonly schema: TableSchema;
  readonly longIntegers: readonly string[];
}

interface Detail {
  readonly elements: SchemaElement[];
  readonly groups: RowGroup[];
}

function unreadable(file: FileStatus, cause: unknown): TsmrError {
  if (cause instanceof TsmrError) return cause;
  const message = `${file.path} cannot be read as Parquet (${(cause as Error).message}).`;
  return new TsmrError('BAD_DATA', `${message} Copy or write it again, or set \`inputFormat\`.`, { cause });
}

async function readMetadata(file: FileStatus, reader: FileReader): Promise<FileMetaData> {
  const trailer = await readRange(reader, Math.max(0, file.size - TRAILER_BYTES), file.size);
  if (trailer.toString('latin1', 4) !== 'PAR1') throw new Error('it is cut off, encrypted or of another format');
  const start = Math.max(0, file.size - TRAILER_BYTES - trailer.readUInt32LE(0));
  return parquetMetadata((await readRange(reader, start, file.size)).buffer, { geoparquet: false });
}

function chunkOf(stored: ColumnMetaData): ColumnChunk {
  const start = Number(stored.dictionary_page_offset || stored.data_page_offset);
  const bounds = [stored.statistics?.min_value, stored.statistics?.max_value];
  const isKnown = bounds.every((bound) => typeof bound === 'bigint');
  const isExact = isKnown ? bounds.every((bound) => Number.isSafeInteger(Number(bound))) : null;
  return {
    path: stored.path_in_schema,
    start,
    end: start + Number(stored.total_compressed_size),
    codec: stored.codec,
    isExact,
  };
}

function detailOf({ schema, row_groups }: FileMetaData): Detail {
  const groups = row_groups.map(({ columns, num_rows }) => {
    const chunks = columns.map(({ meta_data }) => chunkOf(meta_data as ColumnMetaData));
    const start = chunks.reduce((least, chunk) => Math.min(least, chunk.start), Number.POSITIVE_INFINITY);
    return { rows: Number(num_rows), start, end: chunks.reduce((most, chunk) => Math.max(most, chunk.end), 0), chunks };
  });
  return { elements: schema, groups: groups.filter(({ rows, chunks }) => rows > 0 && chunks.length > 0) };
}

function cutAtRowGroups(file: FileStatus, { elements, groups }: Detail, splitSize: number): Piece<Detail>[] {
  const runs: RowGroup[][] = [];
  for (const group of groups) {
    const last = runs.at(-1);
    if (last && group.end - last[0].start <= splitSize) last.push(group);
    else runs.push([group]);
  }
  return runs.map((run) => ({
    file,
    start: run[0].start,
    end: run[run.length - 1].end,
    detail: { elements, groups: run },
  }));
}

const treeOf = ({ elements }: Detail): SchemaTree => parquetSchema({ schema: elements });

const mayRound = ({ node, type }: Field): boolean => type === 'number' && canBeLong(node.element);

function knownLongIntegers(detail: Detail): string[] {
  const isLong = ({ node }: Field): boolean =>
    detail.groups.some((group) => chunksOf(group, node)[0].isExact === false);
  return fieldsOf(treeOf(detail), [])
    .filter((field) => mayRound(field) && isLong(field))
    .map(({ name }) => name);
}

export const parquetReader: FormatReader<object, Shared, Detail> = {
  async plan({ files, splitSize, revisions }) {
    const opened = await mapFiles(files, async (file, reader) => {
      try {
        return { file, detail: detailOf(await readMetadata(file, reader)) };
      } catch (error) {
        throw unreadable(file, error);
      }
    });
    const longIntegers = [
      ...new Set([...opened.map(({ detail }) => knownLongIntegers(detail)), ...revisions].flat()),
    ] as string[];
    const notes = longIntegers.map(longIntegerNote);
    const declared = opened.map(({ detail }) =>
      fieldsOf(treeOf(detail), longIntegers).map(({ name, type }) => [name, type] as const),
    );
    const schema = unite(declared, notes);
    const pieces = opened.flatMap(({ file, detail }) => cutAtRowGroups(file, detail, splitSize));
    return { shared: { schema, longIntegers }, pieces, notes, empty: conform(schema, 0, () => null) };
  },

  async *read({ file, detail }, { schema, longIntegers }, context) {
    const root = treeOf(detail);
    const fields = fieldsOf(root, longIntegers);
    const reader = await fileSystemOf(file.path).open(file.path, context);
    try {
      for (const group of detail.groups) {
        const bytes = await readRange(reader, group.start, Math.min(group.end, file.size));
        context.advance(bytes.length);
        const decode = (field: Field): ColumnData => {
          try {
            return decodeField(bytes, group, root, field);
          } catch (error) {
            throw unreadable(file, error);
          }
        };
        const columns = new Map(
          fields.map((field) => [field.name, field.type && Column.lazy(field.type, group.rows, () => decode(field))]),
        );
        const overlong = fields
          .filter((field) => mayRound(field) && !chunksOf(group, field.node)[0].isExact)
          .filter(({ name }) =>
            columns
              .get(name)
              ?.numbers()
              .some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER),
          );
        if (overlong.length > 0) throw new Replan(overlong.map(({ name }) => name));
        const whole = conform(schema, group.rows, (name) => columns.get(name) ?? null);
        for (let start = 0; start < group.rows; start += CHUNK_ROWS) yield whole.slice(start, start + CHUNK_ROWS);
      }
    } finally {
      await reader.close();
    }
  },
};
