// A column of any type and depth, as the library assembles rows from it. Runs are unpacked here, because the library
// follows a damaged run's length for billions of values.
import type { SchemaElement, SchemaTree } from 'hyparquet';
import { totalLength } from '../../frame/concat';
import { otherRows, pagesOf, type StoredColumn, type Values } from './pages';
import { unpackCodes, unpackFlags, unpackLevels } from './unpacking';

const { convert, DEFAULT_PARSERS } = require('hyparquet/src/convert.js');
const { readDataPage } = require('hyparquet/src/datapage.js');

export interface Leaf {
  /** The values that are present, page by page. */
  readonly data: ArrayLike<unknown>[];
  readonly definitionLevels: Uint32Array;
  readonly repetitionLevels: Uint32Array;
  readonly skipped: 0;
}

function plainCells({ bytes, encoding, count }: Values, element: SchemaElement, schemaPath: SchemaTree[]): unknown[] {
  if (encoding === 'RLE') return Array.from(unpackFlags(bytes, count, true), Boolean);
  // With no path, the library expects no levels. It gets a copy, since the values may be views of it.
  const kind = { type: element.type, element, schemaPath: [] };
  const { dataPage } = readDataPage(new Uint8Array(bytes), { num_values: count, encoding }, kind);
  return convert(dataPage, { element, schemaPath, parsers: DEFAULT_PARSERS, utf8: false });
}

function joined(parts: readonly Int32Array[]): Uint32Array {
  const all = new Uint32Array(totalLength(parts));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

function countOf(levels: Int32Array, wanted: number): number {
  let count = 0;
  for (let at = 0; at < levels.length; at++) count += Number(levels[at] === wanted);
  return count;
}

export function readLeaf(column: StoredColumn, element: SchemaElement, schemaPath: SchemaTree[]): Leaf {
  const { fullLevel, depth } = column;
  const data: unknown[][] = [];
  const [allLevels, allRepeats]: Int32Array[][] = [[], []];
  let dictionary: unknown[] = [];
  let rows = 0;
  const takeDictionary = (values: Values): void => {
    dictionary = plainCells(values, element, schemaPath);
  };
  for (const { rows: items, encoding, bytes, ...runs } of pagesOf(column, takeDictionary)) {
    const unpack = (packed: Uint8Array, greatest: number): Int32Array =>
      greatest > 0 ? unpackLevels(packed, items, greatest).slice() : new Int32Array(items);
    const [levels, repeats] = [unpack(runs.levels, fullLevel), unpack(runs.repeats, depth)];
    allLevels.push(levels);
    allRepeats.push(repeats);
    rows += countOf(repeats, 0);
    const count = countOf(levels, fullLevel);
    if (count === 0) continue;
    if (encoding.endsWith('DICTIONARY')) {
      const codes = unpackCodes(bytes, count, dictionary.length);
      const cells: unknown[] = new Array(count);
      for (let at = 0; at < count; at++) cells[at] = dictionary[codes[at]];
      data.push(cells);
    } else data.push(plainCells({ bytes, encoding, count }, element, schemaPath));
  }
  if (rows !== column.rows) throw otherRows();
  return { data, definitionLevels: joined(allLevels), repetitionLevels: joined(allRepeats), skipped: 0 };
}
