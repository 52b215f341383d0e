import type { SchemaElement, SchemaTree } from 'hyparquet';
import type { ColumnType } from '../../frame/column-data';
import { distinctNames } from '../table-schema';

/** One column of the frame: a top-level field of the file, or a field inside structs. */
export interface Field {
  readonly name: string;
  readonly node: SchemaTree;
  readonly type: ColumnType | null;
  /** Its leaves among those of the whole schema, each of which is a stored column. */
  readonly firstLeaf: number;
  readonly leaves: number;
}

const EXACT_DIGITS = 15;

export const annotationOf = ({ logical_type, converted_type }: SchemaElement): string =>
  logical_type?.type ?? converted_type ?? '';

export const isWideDecimal = (element: SchemaElement): boolean =>
  element.converted_type === 'DECIMAL' && !element.scale && (element.precision ?? 0) > EXACT_DIGITS;

/** Whether the field's integers can be too long for a double. */
export function canBeLong(element: SchemaElement): boolean {
  return isWideDecimal(element) || (element.type === 'INT64' && /^(INTEGER|U?INT_64|)$/.test(annotationOf(element)));
}

const TICKS_PER_SECOND: Record<string, number> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

/** Of a time or a time of day; 1 for any other number. */
export function ticksPerSecond({ logical_type: logical, converted_type: converted }: SchemaElement): number {
  return TICKS_PER_SECOND[logical && 'unit' in logical ? logical.unit : (converted?.split('_')[1] ?? '')] ?? 1;
}

function typeOf({ element, children }: SchemaTree): ColumnType | null {
  const annotation = annotationOf(element);
  if (children.length > 0 || element.repetition_type === 'REPEATED') return 'any';
  if (annotation === 'NULL') return null;
  if (element.type === 'BOOLEAN') return 'boolean';
  if (element.type === 'INT96' || /^(DATE|TIMESTAMP)/.test(annotation)) return 'time';
  if (/^(STRING|UTF8|ENUM|UUID)$/.test(annotation)) return 'text';
  return /^(DECIMAL|FLOAT16)$/.test(annotation) || !element.type?.endsWith('BYTE_ARRAY') ? 'number' : 'any';
}

const leafCount = ({ children }: SchemaTree): number =>
  children.reduce((total, child) => total + leafCount(child), 0) || 1;

function flattened(node: SchemaTree): SchemaTree[] {
  const isStruct =
    node.children.length > 0 && !annotationOf(node.element) && node.element.repetition_type !== 'REPEATED';
  return isStruct ? node.children.flatMap(flattened) : [node];
}

/** `longIntegers` names the columns that need text. */
export function fieldsOf(root: SchemaTree, longIntegers: readonly string[]): Field[] {
  const nodes = root.children.flatMap(flattened);
  let nextLeaf = 0;
  return distinctNames(nodes.map(({ path }) => path.join('.'))).map((name, index) => {
    const node = nodes[index];
    const type = canBeLong(node.element) && longIntegers.includes(name) ? 'text' : typeOf(node);
    const leaves = leafCount(node);
    nextLeaf += leaves;
    return { name, node, type, firstLeaf: nextLeaf - leaves, leaves };
  });
}
