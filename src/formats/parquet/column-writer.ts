// One column of one row group as pages: a dictionary if that pays, and then all the rows.
import type { ColumnMetaData, Statistics } from 'hyparquet';
import type { Column } from '../../frame/column';
import type { ColumnData, NumericData, TextData } from '../../frame/column-data';
import { totalLength } from '../../frame/concat';
import { compactText, textData } from '../../frame/text-data';
import { viewOf } from '../../frame/text-list';
import { asBuffer } from '../bytes';
import { timesToTicks } from '../int64';
import { cellJson } from '../output/cell-json';
import { packPage } from './pack-page';
import { bitWidthOf, packBits, packRun, runOfOnes } from './packing';

const MICROSECONDS = 1000;
const MOST_CODED_NUMBERS = 2 ** 16 - 1;

/** The values that are present. */
interface Encoded {
  readonly dictionary?: { readonly bytes: Uint8Array; readonly count: number };
  readonly values: Uint8Array[];
  readonly bounds?: Statistics;
}

export interface WrittenColumn {
  readonly parts: Uint8Array[];
  /** For a column that starts at this offset. */
  describe(start: number): Omit<ColumnMetaData, 'type' | 'path_in_schema'>;
}

function coded(bytes: Uint8Array, count: number, codes: Int32Array): Encoded {
  const width = bitWidthOf(Math.max(1, count - 1));
  return { dictionary: { bytes, count }, values: [Uint8Array.of(width), packRun(codes, width)] };
}

/** Readings repeat, so they are coded by their bits, unless too many differ. */
function encodeNumbers(numbers: Float64Array): Encoded {
  const most = Math.min(MOST_CODED_NUMBERS, numbers.length >> 1);
  const halves = new Int32Array(numbers.buffer, numbers.byteOffset, 2 * numbers.length);
  const entries = new Int32Array(2 * most);
  const codeAfter = new Uint16Array(4 << bitWidthOf(most));
  const mask = codeAfter.length - 1;
  const shift = Math.clz32(mask);
  const codes = new Int32Array(numbers.length);
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    const low = halves[2 * row];
    const high = halves[2 * row + 1];
    let slot = Math.imul(low ^ high ^ (high >>> 15), 0x9e3779b1) >>> shift;
    let code = codeAfter[slot] - 1;
    while (code >= 0 && (entries[2 * code] !== low || entries[2 * code + 1] !== high)) {
      slot = (slot + 1) & mask;
      code = codeAfter[slot] - 1;
    }
    if (code < 0) {
      if (count === most) return { values: [asBuffer(numbers)] };
      code = count++;
      entries[2 * code] = low;
      entries[2 * code + 1] = high;
      codeAfter[slot] = count;
    }
    codes[row] = code;
  }
  return coded(asBuffer(entries.subarray(0, 2 * count)), count, codes);
}

/** With the least and greatest, by which other tools pass over row groups. */
function encodeNumeric({ type, values }: NumericData): Encoded {
  let least = values[0];
  let greatest = values[0];
  for (let row = 1; row < values.length; row++) {
    if (values[row] < least) least = values[row];
    if (values[row] > greatest) greatest = values[row];
  }
  // The format asks that bounds of zero take in both its signs.
  if (type === 'number')
    return { ...encodeNumbers(values), bounds: { min_value: least || -0, max_value: greatest || 0 } };
  const [min_value, max_value] = timesToTicks(Float64Array.of(least, greatest), MICROSECONDS);
  return { values: [asBuffer(timesToTicks(values, MICROSECONDS))], bounds: { min_value, max_value } };
}

function encodeText(data: TextData): Encoded {
  const { values, dictionary } = compactText(data);
  const { offsets } = dictionary;
  const bytes = Buffer.allocUnsafe(dictionary.byteLength + 4 * dictionary.length);
  const view = viewOf(bytes);
  dictionary.bytes.copy(bytes);
  // Each text moves up to make room for its length, the last one first.
  for (let index = dictionary.length - 1; index >= 0; index--) {
    const at = offsets[index] + 4 * index;
    bytes.copyWithin(at + 4, offsets[index], offsets[index + 1]);
    view.setInt32(at, offsets[index + 1] - offsets[index], true);
  }
  return coded(bytes, dictionary.length, values);
}

function encode(present: ColumnData): Encoded {
  if (present.values.length === 0) return { values: [] };
  if (present.type === 'any') return encodeText(textData(present.values.map(cellJson)));
  if (present.type === 'boolean') return { values: [packBits(new Int32Array(present.values), 1)] };
  return present.type === 'text' ? encodeText(present) : encodeNumeric(present);
}

function withoutMissing(column: Column): { present: Column; levels: Uint8Array } {
  const missing = column.isNa().data.values as Int8Array;
  if (!missing.includes(1)) return { present: column, levels: runOfOnes(column.length) };
  const levels = new Int32Array(missing.length);
  for (let row = 0; row < levels.length; row++) levels[row] = 1 - missing[row];
  return { present: column.dropNa(), levels: packRun(levels, 1) };
}

export function writeColumn(column: Column): WrittenColumn {
  const rows = column.length;
  const { present, levels } = withoutMissing(column);
  const { dictionary, values, bounds } = encode(present.data);
  const encoding = dictionary ? 'RLE_DICTIONARY' : 'PLAIN';
  const pages = [
    dictionary &&
      packPage(
        { type: 'DICTIONARY_PAGE', dictionary_page_header: { num_values: dictionary.count, encoding: 'PLAIN' } },
        dictionary.bytes,
      ),
    packPage(
      {
        type: 'DATA_PAGE',
        data_page_header: {
          num_values: rows,
          encoding,
          definition_level_encoding: 'RLE',
          repetition_level_encoding: 'RLE',
        },
      },
      Buffer.concat([asBuffer(Int32Array.of(levels.length)), levels, ...values]),
    ),
  ];
  const parts = pages.flatMap((each) => each?.parts ?? []);
  const size = totalLength(parts);
  return {
    parts,
    describe: (start) => ({
      encodings: dictionary ? ['PLAIN', 'RLE', encoding] : ['PLAIN', 'RLE'],
      codec: 'SNAPPY',
      num_values: BigInt(rows),
      total_compressed_size: BigInt(size),
      total_uncompressed_size: BigInt(pages.reduce((total, each) => total + (each?.savedBytes ?? 0), size)),
      dictionary_page_offset: dictionary && BigInt(start),
      data_page_offset: BigInt(start + totalLength(pages[0]?.parts ?? [])),
      statistics: { ...bounds, null_count: BigInt(rows - present.length) },
    }),
  };
}
