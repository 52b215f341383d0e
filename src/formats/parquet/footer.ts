// What the footer of a file says of its columns, and of where they lie.
import type { ColumnMetaData, CompressionCodec, FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
import type { FileReader, FileStatus } from '../../storage/file-system';
import { readRange } from '../bytes';
import type { Field } from './fields';
import { type Zones, zonesIn } from './zones';

const { parquetMetadata, parquetSchema } = require('hyparquet/src/metadata.js');

const TRAILER_BYTES = 8;

/** Where one leaf column of a row group lies in the file. */
export interface ColumnChunk {
  readonly path: readonly string[];
  readonly start: number;
  readonly end: number;
  readonly codec: CompressionCodec;
  /** Whether the file's statistics show that doubles hold all its integers; `null` when it has none. */
  readonly isExact: boolean | null;
}

export interface RowGroup {
  readonly rows: number;
  readonly start: number;
  readonly end: number;
  /** One for each leaf of the schema, in its order. */
  readonly chunks: readonly ColumnChunk[];
}

/** Plain data. */
export interface Footer {
  readonly elements: SchemaElement[];
  readonly zones: Zones;
  readonly groups: RowGroup[];
}

export const treeOf = ({ elements }: Footer): SchemaTree => parquetSchema({ schema: elements });

export const chunksOf = ({ chunks }: RowGroup, { firstLeaf, leaves }: Field): ColumnChunk[] =>
  chunks.slice(firstLeaf, firstLeaf + leaves);

function chunkOf(stored: ColumnMetaData, file: FileStatus): ColumnChunk {
  const start = Number(stored.dictionary_page_offset || stored.data_page_offset);
  const end = Math.min(file.size, start + Number(stored.total_compressed_size));
  if (!(start >= 0 && start <= end)) throw new Error('a column lies outside the file');
  const bounds = [stored.statistics?.min_value, stored.statistics?.max_value];
  const isKnown = bounds.every((bound) => typeof bound === 'bigint');
  const isExact = isKnown ? bounds.every((bound) => Number.isSafeInteger(Number(bound))) : null;
  return { path: stored.path_in_schema, start, end, codec: stored.codec, isExact };
}

export async function readFooter(file: FileStatus, reader: FileReader): Promise<Footer> {
  const trailer = await readRange(reader, Math.max(0, file.size - TRAILER_BYTES), file.size);
  if (trailer.toString('latin1', 4) !== 'PAR1') throw new Error('it is cut off, encrypted or of another format');
  const bytes = await readRange(reader, Math.max(0, file.size - TRAILER_BYTES - trailer.readUInt32LE(0)), file.size);
  const metadata: FileMetaData = parquetMetadata(bytes.buffer, { geoparquet: false });
  const filled = metadata.row_groups.filter(({ columns, num_rows }) => num_rows > 0 && columns.length > 0);
  const groups = filled.map(({ columns, num_rows }) => {
    const chunks = columns.map(({ meta_data }) => chunkOf(meta_data as ColumnMetaData, file));
    const start = chunks.reduce((least, chunk) => Math.min(least, chunk.start), Number.POSITIVE_INFINITY);
    return { rows: Number(num_rows), start, end: chunks.reduce((most, chunk) => Math.max(most, chunk.end), 0), chunks };
  });
  return { elements: metadata.schema, zones: zonesIn(metadata), groups };
}
