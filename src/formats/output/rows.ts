import type { Column } from '../../frame/column';
import { compactText } from '../../frame/select-rows';
import { copyString, toUtf8, type Utf8List } from '../utf8';
import { LONGEST_DIGITS, putAscii, putNumber, putTime } from './digits';

/** How a text format spells values. */
export interface Style {
  readonly missing: string;
  readonly decimalMark: string;
  readonly infinity: string;
  /** Around a time, and around a number whose decimal mark would otherwise split it. */
  readonly timeQuote: string;
  readonly numberQuote: string;
  text(text: string): string;
  /** For a value in a column of type `any`. */
  other(value: unknown): string;
}

/** A column's cells: row `r` is string `codes[r] + 1` of the list, whose first is the missing one. */
interface Cells {
  readonly list: Utf8List;
  readonly codes: Int32Array;
}

function digitCells(values: Float64Array, isTime: boolean, style: Style): Cells {
  const quote = isTime ? style.timeQuote : style.numberQuote;
  const mark = style.decimalMark.charCodeAt(0);
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(style.missing) + values.length * LONGEST_DIGITS);
  const offsets = new Int32Array(values.length + 2);
  const codes = new Int32Array(values.length);
  let at = bytes.write(style.missing);
  offsets[1] = at;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    codes[row] = Number.isNaN(value) ? -1 : row;
    if (Number.isFinite(value)) {
      if (quote) at = putAscii(quote, bytes, at);
      at = isTime ? putTime(value, bytes, at) : putNumber(value, mark, bytes, at);
      if (quote) at = putAscii(quote, bytes, at);
    } else if (!Number.isNaN(value)) at = putAscii(value < 0 ? `-${style.infinity}` : style.infinity, bytes, at);
    offsets[row + 2] = at;
  }
  return { list: { bytes, offsets }, codes };
}

function cellsOf({ data }: Column, style: Style): Cells {
  if (data.type === 'boolean')
    return { list: toUtf8([style.missing, 'false', 'true']), codes: new Int32Array(data.values) };
  if (data.type === 'text') {
    const { values, dictionary } = compactText(data);
    return { list: toUtf8([style.missing, ...dictionary.map((text) => style.text(text))]), codes: values };
  }
  if (data.type !== 'any') return digitCells(data.values, data.type === 'time', style);
  const spelled = data.values.map((value) => (value === null ? '' : style.other(value)));
  return {
    list: toUtf8([style.missing, ...spelled]),
    codes: Int32Array.from(data.values, (value, row) => (value === null ? -1 : row)),
  };
}

function spelledBytes({ list: { offsets }, codes }: Cells): number {
  let bytes = 0;
  for (let row = 0; row < codes.length; row++) bytes += offsets[codes[row] + 2] - offsets[codes[row] + 1];
  return bytes;
}

/**
 * Rows as UTF-8. `gaps` is what stands before each cell, and last what ends a row.
 * `blank` goes first in a row with no values, where a reader would take the bare separators for an empty line.
 */
export function spellRows(
  columns: readonly Column[],
  length: number,
  gaps: readonly string[],
  style: Style,
  blank = '',
): Buffer {
  const cells = columns.map((column) => cellsOf(column, style));
  const between = toUtf8([...gaps, blank]);
  const bytes = Buffer.allocUnsafe(
    cells.reduce((total, each) => total + spelledBytes(each), length * between.bytes.length),
  );
  let at = 0;
  for (let row = 0; row < length; row++) {
    let filled = 0;
    while (blank && filled < cells.length && cells[filled].codes[row] < 0) filled++;
    if (filled === cells.length) at = copyString(between, gaps.length, bytes, at);
    for (let index = 0; index < cells.length; index++) {
      at = copyString(between, index, bytes, at);
      at = copyString(cells[index].list, cells[index].codes[row] + 1, bytes, at);
    }
    at = copyString(between, cells.length, bytes, at);
  }
  return bytes.subarray(0, at);
}

export const separatedBy = (separator: string, columns: number): string[] =>
  Array.from({ length: columns + 1 }, (_, index) => (index === columns ? '\n' : index === 0 ? '' : separator));
