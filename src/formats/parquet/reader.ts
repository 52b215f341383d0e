import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import { type ColumnData, inZone } from '../../frame/column-data';
import type { FileReader, FileStatus } from '../../storage/file-system';
import { fileSystemOf } from '../../storage/registry';
import { mapFiles, readRange } from '../bytes';
import { type FormatReader, type Piece, Replan, usedTooLate } from '../format';
import { GrowingBytes } from '../growing-bytes';
import { hasLongIntegers } from '../int64';
import { conform, longIntegerNote, type TableSchema, unite } from '../table-schema';
import { canBeLong, type Field, fieldsOf } from './fields';
import { chunksOf, type Footer, type RowGroup, readFooter, treeOf } from './footer';
import type { ChunkBytes } from './row-group';

const CHUNK_ROWS = 1 << 17;

interface Shared {
  readonly schema: TableSchema;
  readonly longIntegers: readonly string[];
}

function unreadable(file: FileStatus, cause: unknown): TsmrError {
  if (cause instanceof TsmrError) return cause;
  const message = `${file.path} cannot be read as Parquet (${(cause as Error).message}).`;
  return new TsmrError('BAD_DATA', `${message} Copy or write it again, or set \`inputFormat\`.`, { cause });
}

function cutAtRowGroups(file: FileStatus, footer: Footer, splitSize: number): Piece<Footer>[] {
  const runs: RowGroup[][] = [];
  for (const group of footer.groups) {
    const last = runs.at(-1);
    if (last && group.end - last[0].start <= splitSize) last.push(group);
    else runs.push([group]);
  }
  return runs.map((groups) => ({
    file,
    start: groups[0].start,
    end: groups[groups.length - 1].end,
    detail: { ...footer, groups },
  }));
}

const mayRound = ({ node, type }: Field): boolean => type === 'number' && canBeLong(node.element);

function knownLongIntegers(footer: Footer): string[] {
  const isLong = (field: Field): boolean => footer.groups.some((group) => chunksOf(group, field)[0]?.isExact === false);
  return fieldsOf(treeOf(footer), [])
    .filter((field) => mayRound(field) && isLong(field))
    .map(({ name }) => name);
}

const scratch = new GrowingBytes();

/** Storage that answers at once is asked only for the columns that are touched. The bytes last until the next call. */
async function chunkReader(reader: FileReader, group: RowGroup): Promise<ChunkBytes> {
  const { readNow } = reader;
  if (!readNow) {
    const bytes = await readRange(reader, group.start, group.end);
    return ({ start, end }) => bytes.subarray(start - group.start, end - group.start);
  }
  return ({ start, end }) => {
    const count = readNow.call(reader, scratch.extend(end - start), start);
    return scratch.take().subarray(0, count);
  };
}

export const parquetReader: FormatReader<object, Shared, Footer> = {
  async plan({ files, splitSize, revisions }) {
    const opened = await mapFiles(files, async (file, reader) => {
      try {
        return { file, footer: await readFooter(file, reader) };
      } catch (error) {
        throw unreadable(file, error);
      }
    });
    const longIntegers = [
      ...new Set([...opened.map(({ footer }) => knownLongIntegers(footer)), ...revisions].flat()),
    ] as string[];
    const notes = longIntegers.map(longIntegerNote);
    const declared = opened.map(({ footer }) =>
      fieldsOf(treeOf(footer), longIntegers).map(({ name, type }) => [name, type] as const),
    );
    const schema = unite(declared, notes);
    const pieces = opened.flatMap(({ file, footer }) => cutAtRowGroups(file, footer, splitSize));
    return { shared: { schema, longIntegers }, pieces, notes, empty: conform(schema, 0, () => null) };
  },

  async *read({ file, detail: footer }, { schema, longIntegers }, context) {
    const { decodeField } = require('./row-group') as typeof import('./row-group');
    const root = treeOf(footer);
    const fields = fieldsOf(root, longIntegers);
    const zones = new Map(footer.zones);
    const reader = await fileSystemOf(file.path).open(file.path, context);
    let isOpen = true;
    try {
      for (const group of footer.groups) {
        const bytesOf = await chunkReader(reader, group);
        context.advance(group.end - group.start);
        const rows = Math.min(group.rows, context.rowsWanted ?? group.rows);
        const decode = (field: Field): ColumnData => {
          if (!isOpen) throw usedTooLate(field.name);
          try {
            return inZone(decodeField(bytesOf, group, root, field, rows), zones.get(field.name));
          } catch (error) {
            throw unreadable(file, error);
          }
        };
        const columns = new Map(
          fields.map((field) => [field.name, field.type && Column.lazy(field.type, rows, () => decode(field))]),
        );
        const overlong = fields
          .filter((field) => mayRound(field) && !chunksOf(group, field)[0]?.isExact)
          .filter(({ name }) => hasLongIntegers((columns.get(name) as Column).numbers()));
        if (overlong.length > 0) throw new Replan(overlong.map(({ name }) => name));
        const whole = conform(schema, rows, (name) => columns.get(name) ?? null);
        for (let start = 0; start < rows; start += CHUNK_ROWS) yield whole.slice(start, start + CHUNK_ROWS);
        if (rows < group.rows) return;
      }
    } finally {
      isOpen = false;
      await reader.close();
    }
  },
};
