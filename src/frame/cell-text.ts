import { inspect } from 'node:util';
import type { Column } from './column';

export const MISSING_TEXT = 'null';
const LONGEST_CELL = 80;

/** Whole numbers in full, others to six significant digits, and the very large or small with an exponent. */
export function formatNumber(value: number): string {
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return String(value);
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e15) return Number(value.toPrecision(3)).toExponential();
  return size >= 1e5 ? value.toFixed(1) : String(Number(value.toPrecision(6)));
}

/** `2024-03-01 12:00:00` in UTC, with milliseconds only when there are some. */
export function formatTime(milliseconds: number): string {
  return (
    new Date(milliseconds)
      .toJSON()
      ?.replace('T', ' ')
      .replace(/(\.000)?Z$/, '') ?? String(milliseconds)
  );
}

/** One value as tables show it. The caller still has to escape it, for a terminal or for HTML. */
export function cellText(column: Column, row: number): string {
  const value: unknown = column.get(row);
  if (value === null || value === undefined) return MISSING_TEXT;
  if (column.type === 'time' || value instanceof Date) return formatTime(Number(value));
  if (typeof value === 'number') return formatNumber(value);
  const text =
    typeof value === 'string'
      ? value
      : inspect(value, { depth: 1, breakLength: Infinity, compact: true, maxArrayLength: 6, customInspect: false });
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

/** The positions to show of `count` rows or columns: all, or the first and last with `null` for those between. */
export function shownPositions(count: number, most: number): (number | null)[] {
  if (count <= most) return Array.from({ length: count }, (_, position) => position);
  const head = Math.ceil(most / 2);
  return Array.from({ length: most + 1 }, (_, at) => (at < head ? at : at === head ? null : count - most - 1 + at));
}
