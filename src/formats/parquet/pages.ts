// The pages of a column, and how those of a flat one, with one value or none in each row, fill an array.
import type { CompressionCodec, Encoding, PageHeader } from 'hyparquet';
import { viewOf } from '../../frame/text-list';
import { unpackPage } from './codecs';
import { runOfOnes } from './packing';
import { forgetDictionary, presentRows } from './unpacking';

const { parquetHeader } = require('hyparquet/src/column.js');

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
  /** How many lists it lies in. */
  readonly depth: number;
}

/** Turns pages into numbers, or into codes of text. */
export interface PageDecoder<Target> {
  takeDictionary(values: Values): void;
  decode(values: Values, into: Target): void;
}

export interface DataPage {
  /** In a list, each item counts as one. */
  readonly rows: number;
  readonly encoding: Encoding;
  /** For each item, the depth of the list that it continues. */
  readonly repeats: Uint8Array;
  readonly levels: Uint8Array;
  readonly bytes: Uint8Array;
}

/** Cuts off the runs that stand first, after their length, if the column has such. */
function splitRuns(bytes: Uint8Array, hasRuns: boolean): [runs: Uint8Array, rest: Uint8Array] {
  const end = hasRuns ? 4 + viewOf(bytes).getUint32(0, true) : 0;
  return [bytes.subarray(4, end), bytes.subarray(end)];
}

function dataPage(header: PageHeader, stored: Uint8Array, { codec, fullLevel, depth }: StoredColumn): DataPage {
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: length } = header;
  if (second) {
    const start = second.repetition_levels_byte_length;
    const end = start + second.definition_levels_byte_length;
    return {
      rows: second.num_values,
      encoding: second.encoding,
      repeats: stored.subarray(0, start),
      levels: stored.subarray(start, end),
      bytes: second.is_compressed ? unpackPage(stored.subarray(end), length - end, codec) : stored.subarray(end),
    };
  }
  if (!first) throw new Error(`it has a page of the kind ${header.type}`);
  const [repeats, rest] = splitRuns(unpackPage(stored, length, codec), depth > 0);
  const [levels, bytes] = splitRuns(rest, fullLevel > 0);
  return { rows: first.num_values, encoding: first.encoding, repeats, levels, bytes };
}

/** The pages of values, each unpacked when it is asked for. A dictionary among them goes to `takeDictionary`. */
export function* pagesOf(column: StoredColumn, takeDictionary: (values: Values) => void): Generator<DataPage> {
  const reader = { view: viewOf(column.bytes), offset: 0 };
  try {
    // No header is as short as one byte.
    while (reader.offset < column.bytes.length - 1) {
      const header: PageHeader = parquetHeader(reader);
      const stored = column.bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
      reader.offset += stored.length;
      if (header.dictionary_page_header) {
        const bytes = unpackPage(stored, header.uncompressed_page_size, column.codec);
        takeDictionary({ bytes, encoding: 'PLAIN', count: header.dictionary_page_header.num_values });
        continue;
      }
      const page = dataPage(header, stored, column);
      if (!(page.rows >= 0 && (page.rows <= column.rows || column.depth > 0))) throw otherRows();
      yield page;
    }
  } finally {
    forgetDictionary();
  }
}

export const otherRows = (): Error => new Error('a column has other rows than its row group');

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
  let row = 0;
  for (const page of pagesOf(column, decoder.takeDictionary)) {
    if (page.rows > into.length - row) break;
    const present = rowsWithValues(page, column.fullLevel);
    const count = present?.length ?? page.rows;
    const { bytes, encoding } = page;
    if (count > 0) decoder.decode({ bytes, encoding, count }, into.subarray(row, row + count) as Target);
    if (present) spread(into.subarray(row, row + page.rows), present, missing);
    row += page.rows;
    if (row >= column.rowsWanted) return into.subarray(0, column.rowsWanted) as Target;
  }
  throw otherRows();
}
