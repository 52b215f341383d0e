import type { CompressionCodec, Compressors, SchemaTree } from 'hyparquet' with { 'resolution-mode': 'import' };
import { type ColumnData, type ColumnType, MISSING_CODE, missingData } from '../../frame/column-data';
import { textData } from '../../frame/text-data';
import { TextList } from '../../frame/text-list';
import { asBuffer } from '../bytes';
import { fromInt64, ticksToTime } from '../int64';
import { plainValue } from '../plain-value';
import { type Field, isWideDecimal, ticksPerSecond } from './fields';

// The library's public calls are asynchronous. These are not, so that a column can be decoded when it is touched.
const { assembleColumn } = require('hyparquet/src/assemble.js');
const { readColumn } = require('hyparquet/src/column.js');
const { DEFAULT_PARSERS } = require('hyparquet/src/convert.js');
const { getTreePath } = require('hyparquet/src/schema.js');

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
  readonly chunks: readonly ColumnChunk[];
}

const TIMES_AS_NUMBERS = {
  ...DEFAULT_PARSERS,
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (ticks: bigint): number => ticksToTime(ticks, 1000n),
  timestampFromNanoseconds: (ticks: bigint): number => ticksToTime(ticks, 1_000_000n),
  dateFromDays: (days: number): number => days * 86_400_000,
};

function compressorsFor(codec: CompressionCodec): Compressors {
  if (codec === 'GZIP') return { GZIP: (bytes) => new Uint8Array(require('node:zlib').gunzipSync(bytes)) };
  return codec === 'UNCOMPRESSED' ? {} : require('hyparquet-compressors').compressors;
}

function wholeDecimal(stored: unknown): unknown {
  if (!(stored instanceof Uint8Array)) return stored;
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString('hex')}`));
}

export const chunksOf = ({ chunks }: RowGroup, { path }: SchemaTree): ColumnChunk[] =>
  chunks.filter((chunk) => path.every((name, depth) => chunk.path[depth] === name));

/** The field's values as the library decodes them, page by page. */
function pagesOf(
  bytes: Buffer,
  group: RowGroup,
  root: SchemaTree,
  { node, type }: Field,
  parsers: object,
): ArrayLike<unknown>[] {
  const isWide = type !== 'any' && isWideDecimal(node.element);
  const leaves = chunksOf(group, node).map(({ path, start, end, codec }) => {
    const schemaPath: SchemaTree[] = getTreePath(root, path);
    const declared = schemaPath[path.length].element;
    const element = isWide ? { ...declared, converted_type: undefined } : declared;
    const view = new DataView(bytes.buffer, bytes.byteOffset + start - group.start, end - start);
    const compressors = compressorsFor(codec);
    const decoder = {
      pathInSchema: path,
      type: element.type,
      element,
      schemaPath,
      codec,
      compressors,
      parsers,
      utf8: type === 'text' && !isWide,
    };
    const rows = { groupStart: 0, selectStart: 0, selectEnd: group.rows };
    return [path.join('.'), readColumn({ view, offset: 0 }, rows, decoder)] as const;
  });
  let pages: ArrayLike<unknown>[] = leaves[0][1].data;
  if (node.path.length > 1 || node.children.length > 0 || node.element.repetition_type === 'REPEATED') {
    // Assembling a tree that has only this field's branch spares decoding its siblings.
    const branch = (getTreePath(root, node.path) as SchemaTree[])
      .slice(1)
      .reduceRight((child, parent) => ({ ...parent, children: [child] }));
    const records: unknown[] = assembleColumn(branch, new Map(leaves), parsers, 0, group.rows);
    pages = [records.map((record) => node.path.slice(1).reduce((value, name) => Object(value)[name], record))];
  }
  return isWide ? pages.map((page) => Array.from(page, wholeDecimal)) : pages;
}

/** The library decodes each entry of a page dictionary once, so strings become codes there and not row by row. */
function stringsOf(bytes: Buffer, group: RowGroup, root: SchemaTree, field: Field): ColumnData {
  const dictionary = new TextList();
  const stringFromBytes = (stored: Uint8Array): number => dictionary.add(asBuffer(stored).toString());
  const values = new Int32Array(group.rows);
  let at = 0;
  for (const page of pagesOf(bytes, group, root, field, { ...DEFAULT_PARSERS, stringFromBytes })) {
    for (let row = 0; row < page.length; row++) values[at++] = (page[row] as number | null) ?? MISSING_CODE;
  }
  return { type: 'text', values, dictionary };
}

/** One field of a row group, whose stored bytes are given. */
export function decodeField(bytes: Buffer, group: RowGroup, root: SchemaTree, field: Field): ColumnData {
  const type = field.type as ColumnType;
  const { element } = field.node;
  if (type === 'text' && element.type === 'BYTE_ARRAY' && !isWideDecimal(element))
    return stringsOf(bytes, group, root, field);
  const pages = pagesOf(bytes, group, root, field, type === 'time' ? TIMES_AS_NUMBERS : DEFAULT_PARSERS);
  if (type === 'text' || type === 'any') {
    const cells = pages.flatMap((page) => Array.from(page));
    return type === 'any' ? { type, values: cells.map(plainValue) } : textData(cells.map((cell) => cell?.toString()));
  }
  const data = missingData(type, group.rows);
  const values = data.values as Float64Array;
  let at = 0;
  for (const page of pages) {
    if (page instanceof BigInt64Array || page instanceof BigUint64Array) values.set(fromInt64(page), at);
    else if (!Array.isArray(page)) values.set(page as Float64Array, at);
    else
      for (let row = 0; row < page.length; row++)
        if (page[row] !== null && page[row] !== undefined) values[at + row] = Number(page[row]);
    at += page.length;
  }
  const divisor = ticksPerSecond(field.node.element);
  return divisor === 1 ? data : { type: 'number', values: values.map((ticks) => ticks / divisor) };
}
