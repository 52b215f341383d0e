import type { SchemaElement, SchemaTree } from 'hyparquet' with { 'resolution-mode': 'import' };
import type { ColumnType } from '../../frame/column-data';
import { distinctNames } from '../table-schema';

/** One column of the frame: a top-level field of the file, or a field inside structs. */
export interface Field {
  readonly name: string;
  readonly node: SchemaTree;
  readonly type: ColumnType | null;
}

const EXACT_DIGITS = 15;

const annotationOf = ({ logical_type, converted_type }: SchemaElement): string =>
  logical_type?.type ?? converted_type ?? '';

export const isWideDecimal = (element: SchemaElement): boolean =>
  element.converted_type === 'DECIMAL' && !element.scale && (element.precision ?? 0) > EXACT_DIGITS;

/** Whether the field's integers can be too long for a double. */
export function canBeLong(element: SchemaElement): boolean {
  return isWideDecimal(element) || (element.type === 'INT64' && /^(INTEGER|U?INT_64|)$/.test(annotationOf(element)));
}

/** For a time of day, which is read as seconds; 1 for any other number. */
export function ticksPerSecond(element: SchemaElement): number {
  const unit = element.logical_type?.type === 'TIME' ? `TIME_${element.logical_type.unit}` : element.converted_type;
  return { TIME_MILLIS: 1e3, TIME_MICROS: 1e6, TIME_NANOS: 1e9 }[unit as string] ?? 1;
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

function leavesOf(node: SchemaTree): SchemaTree[] {
  const isStruct =
    node.children.length > 0 && !annotationOf(node.element) && node.element.repetition_type !== 'REPEATED';
  return isStruct ? node.children.flatMap(leavesOf) : [node];
}

/** `longIntegers` names the columns that need text. */
export function fieldsOf(root: SchemaTree, longIntegers: readonly string[]): Field[] {
  const nodes = root.children.flatMap(leavesOf);
  return distinctNames(nodes.map(({ path }) => path.join('.'))).map((name, index) => {
    const node = nodes[index];
    return { name, node, type: canBeLong(node.element) && longIntegers.includes(name) ? 'text' : typeOf(node) };
  });
}
