import type { SchemaTree } from 'hyparquet' with { 'resolution-mode': 'import' };
import type { ColumnData, ColumnType } from '../../frame/column-data';
import { textData } from '../../frame/text-data';
import { viewOf } from '../../frame/text-list';
import { plainValue } from '../plain-value';
import { UNPACKERS } from './codecs';
import { type Field, isWideDecimal } from './fields';
import { flatBooleans, flatNumbers } from './flat-numbers';
import { flatText } from './flat-text';
import { type ColumnChunk, chunksOf, type RowGroup } from './footer';

// The library's public calls are asynchronous. These are not, so that a column can be decoded when it is touched.
const { assembleColumn } = require('hyparquet/src/assemble.js');
const { readColumn } = require('hyparquet/src/column.js');
const { DEFAULT_PARSERS } = require('hyparquet/src/convert.js');
const { getMaxDefinitionLevel, getTreePath } = require('hyparquet/src/schema.js');

export type ChunkBytes = (chunk: ColumnChunk) => Uint8Array;

function wholeDecimal(stored: unknown): unknown {
  if (!(stored instanceof Uint8Array)) return stored;
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString('hex')}`));
}

/** The field's values one by one, as the library decodes them. */
function cellsOf(bytesOf: ChunkBytes, group: RowGroup, root: SchemaTree, field: Field): unknown[] {
  const { node, type } = field;
  const isWide = type !== 'any' && isWideDecimal(node.element);
  const leaves = chunksOf(group, field).map((chunk) => {
    const { path, codec } = chunk;
    const schemaPath: SchemaTree[] = getTreePath(root, path);
    const declared = schemaPath[path.length].element;
    const element = isWide ? { ...declared, converted_type: undefined } : declared;
    const settings = { compressors: UNPACKERS, parsers: DEFAULT_PARSERS, utf8: false };
    const decoder = { pathInSchema: path, type: element.type, element, schemaPath, codec, ...settings };
    const rows = { groupStart: 0, selectStart: 0, selectEnd: group.rows };
    // A copy, since the values may be views of it.
    const view = viewOf(new Uint8Array(bytesOf(chunk)));
    return [path.join('.'), readColumn({ view, offset: 0 }, rows, decoder)] as const;
  });
  let cells: unknown[];
  if (node.path.length > 1 || node.children.length > 0 || node.element.repetition_type === 'REPEATED') {
    // Assembling a tree that has only this field's branch spares decoding its siblings.
    const branch = (getTreePath(root, node.path) as SchemaTree[])
      .slice(1)
      .reduceRight((child, parent) => ({ ...parent, children: [child] }));
    const records: unknown[] = assembleColumn(branch, new Map(leaves), DEFAULT_PARSERS, 0, group.rows);
    cells = records.map((record) => node.path.slice(1).reduce((value, name) => Object(value)[name], record));
  } else cells = (leaves[0][1].data as ArrayLike<unknown>[]).flatMap((page) => Array.from(page));
  if (cells.length !== group.rows) throw new Error('a column has other rows than its row group');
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
    const cells = cellsOf(bytesOf, group, root, field).slice(0, rowsWanted);
    if (type === 'any') return { type, values: cells.map(plainValue) };
    if (type === 'text') return textData(cells.map((cell) => cell?.toString()));
    return { type: 'number', values: Float64Array.from(cells, (cell) => Number(cell ?? Number.NaN)) };
  }
  const [chunk] = chunksOf(group, field);
  const fullLevel = getMaxDefinitionLevel(getTreePath(root, path));
  const column = { bytes: bytesOf(chunk), codec: chunk.codec, rows: group.rows, rowsWanted, fullLevel };
  if (type === 'text') return flatText(column);
  return type === 'boolean' ? flatBooleans(column) : { type, values: flatNumbers(column, element) };
}
