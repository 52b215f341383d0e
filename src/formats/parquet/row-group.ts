import type { SchemaTree } from 'hyparquet';
import type { ColumnData, ColumnType } from '../../frame/column-data';
import { textData } from '../../frame/text-data';
import { plainValue } from '../plain-value';
import { type Field, isWideDecimal } from './fields';
import { flatBooleans, flatNumbers } from './flat-numbers';
import { flatText } from './flat-text';
import { type ColumnChunk, chunksOf, type RowGroup } from './footer';
import { readLeaf } from './leaf';
import type { StoredColumn } from './pages';

// The library's public calls are asynchronous. These are not, so that a column can be decoded when it is touched.
const { assembleColumn } = require('hyparquet/src/assemble.js');
const { DEFAULT_PARSERS } = require('hyparquet/src/convert.js');
const { getMaxDefinitionLevel, getMaxRepetitionLevel, getTreePath } = require('hyparquet/src/schema.js');

export type ChunkBytes = (chunk: ColumnChunk) => Uint8Array;

function wholeDecimal(stored: unknown): unknown {
  if (!(stored instanceof Uint8Array)) return stored;
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString('hex')}`));
}

function storedColumn(
  bytesOf: ChunkBytes,
  { rows }: RowGroup,
  chunk: ColumnChunk,
  path: SchemaTree[],
  rowsWanted = rows,
): StoredColumn {
  // Some writers mark the root as repeated.
  const [fullLevel, depth] = [getMaxDefinitionLevel(path), getMaxRepetitionLevel(path.slice(1))];
  return { bytes: bytesOf(chunk), codec: chunk.codec, rows, rowsWanted, fullLevel, depth };
}

/** The field's values one by one, as the library assembles them. */
function cellsOf(bytesOf: ChunkBytes, group: RowGroup, root: SchemaTree, field: Field, rowsWanted: number): unknown[] {
  const { node, type } = field;
  const isWide = type !== 'any' && isWideDecimal(node.element);
  const leaves = chunksOf(group, field).map((chunk) => {
    const { path } = chunk;
    const schemaPath: SchemaTree[] = getTreePath(root, path);
    const declared = schemaPath[path.length].element;
    const element = isWide ? { ...declared, converted_type: undefined, logical_type: undefined } : declared;
    return [path.join('.'), readLeaf(storedColumn(bytesOf, group, chunk, schemaPath), element, schemaPath)] as const;
  });
  // Assembling a tree that has only this field's branch spares decoding its siblings.
  const branch = (getTreePath(root, node.path) as SchemaTree[])
    .slice(1)
    .reduceRight((child, parent) => ({ ...parent, children: [child] }));
  const records: unknown[] = assembleColumn(branch, new Map(leaves), DEFAULT_PARSERS, 0, rowsWanted);
  const inner = node.path.slice(1);
  const cells = records.map((record) => inner.reduce((value, name) => Object(value)[name], record));
  return isWide ? cells.map(wholeDecimal) : cells;
}

/** The first rows of one field of a row group. Lists, maps, decimals in bytes and other rare types are left to the library. */
export function decodeField(
  bytesOf: ChunkBytes,
  group: RowGroup,
  root: SchemaTree,
  field: Field,
  rowsWanted: number,
): ColumnData {
  const type = field.type as ColumnType;
  const { element, path } = field.node;
  const isFlat =
    type === 'text' ? element.type === 'BYTE_ARRAY' && !isWideDecimal(element) : !element.type?.endsWith('BYTE_ARRAY');
  if (type === 'any' || !isFlat) {
    const cells = cellsOf(bytesOf, group, root, field, rowsWanted);
    if (type === 'any') return { type, values: cells.map(plainValue) };
    if (type === 'text') return textData(cells.map((cell) => cell?.toString()));
    return { type: 'number', values: Float64Array.from(cells, (cell) => Number(cell ?? Number.NaN)) };
  }
  const [chunk] = chunksOf(group, field);
  const column = storedColumn(bytesOf, group, chunk, getTreePath(root, path), rowsWanted);
  if (type === 'text') return flatText(column);
  return type === 'boolean' ? flatBooleans(column) : { type, values: flatNumbers(column, element) };
}
