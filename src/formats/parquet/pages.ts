// The pages of a column that has one value or none in each row.
import type { CompressionCodec, Encoding, PageHeader } from 'hyparquet' with { 'resolution-mode': 'import' };
import { viewOf } from '../../frame/text-list';
import { UNPACKERS } from './codecs';
import { runOfOnes } from './packing';
import { forgetDictionary, presentRows } from './unpacking';

const { parquetHeader } = require('hyparquet/src/column.js');
const { decompressPage } = require('hyparquet/src/datapage.js');

/** Values end to end, without the missing ones. */
export interface Values {
  readonly bytes: Uint8Array;
  readonly encoding: Encoding;
  readonly count: number;
}

/** One column of one row group. */
export interface StoredColumn {
  readonly bytes: Uint8Array;
  readonly codec: CompressionCodec;
  readonly rows: number;
  /** The pages after these first rows are not decoded. */
  readonly rowsWanted: number;
  /** The level of a row that has a value: one for each field on its path that is optional. */
  readonly fullLevel: number;
}

/** Turns pages into numbers, or into codes of text. */
export interface PageDecoder<Target> {
  takeDictionary(values: Values): void;
  decode(values: Values, into: Target): void;
}

interface DataPage {
  readonly rows: number;
  readonly encoding: Encoding;
  readonly levels: Uint8Array;
  readonly bytes: Uint8Array;
}

function dataPage(header: PageHeader, stored: Uint8Array, { codec, fullLevel }: StoredColumn): DataPage {
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: length } = header;
  if (second) {
    const start = second.repetition_levels_byte_length;
    const end = start + second.definition_levels_byte_length;
    const isPacked = second.is_compressed && length > end;
    const bytes = isPacked
      ? decompressPage(stored.subarray(end), length - end, codec, UNPACKERS)
      : stored.subarray(end);
    return { rows: second.num_values, encoding: second.encoding, levels: stored.subarray(start, end), bytes };
  }
  if (!first) throw new Error(`it has a page of the kind ${header.type}`);
  const bytes: Uint8Array = decompressPage(stored, length, codec, UNPACKERS);
  const end = fullLevel > 0 ? 4 + viewOf(bytes).getUint32(0, true) : 0;
  return {
    rows: first.num_values,
    encoding: first.encoding,
    levels: bytes.subarray(4, end),
    bytes: bytes.subarray(end),
  };
}

/** The rows that have a value, or `null` if all do. */
function rowsWithValues({ rows, levels }: DataPage, fullLevel: number): Int32Array | null {
  if (fullLevel === 0 || (fullLevel === 1 && Buffer.compare(levels, runOfOnes(rows)) === 0)) return null;
  const present = presentRows(levels, rows, fullLevel);
  return present.length === rows ? null : present.slice();
}

/** Moves the first values to their rows. */
function spread(values: Float64Array | Int32Array, present: Int32Array, missing: number): void {
  for (let at = values.length - 1; at >= present.length; at--) values[at] = missing;
  for (let at = present.length - 1; at >= 0; at--) {
    const value = values[at];
    values[at] = missing;
    values[present[at]] = value;
  }
}

export function readPages<Target extends Float64Array | Int32Array>(
  column: StoredColumn,
  decoder: PageDecoder<Target>,
  into: Target,
  missing: number,
): Target {
  const reader = { view: viewOf(column.bytes), offset: 0 };
  for (let row = 0; row < column.rowsWanted; ) {
    const header: PageHeader = parquetHeader(reader);
    const stored = column.bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
    reader.offset += stored.length;
    if (header.dictionary_page_header) {
      const bytes = decompressPage(stored, header.uncompressed_page_size, column.codec, UNPACKERS);
      decoder.takeDictionary({ bytes, encoding: 'PLAIN', count: header.dictionary_page_header.num_values });
      continue;
    }
    const page = dataPage(header, stored, column);
    if (!(page.rows >= 0 && page.rows <= into.length - row))
      throw new Error('a column has more rows than its row group');
    const present = rowsWithValues(page, column.fullLevel);
    const count = present?.length ?? page.rows;
    const { bytes, encoding } = page;
    if (count > 0) decoder.decode({ bytes, encoding, count }, into.subarray(row, row + count) as Target);
    if (present) spread(into.subarray(row, row + page.rows), present, missing);
    row += page.rows;
  }
  forgetDictionary();
  return into.subarray(0, column.rowsWanted) as Target;
}
