import type { Column } from '../../frame/column';
import { compactText } from '../../frame/text-data';
import { TextList } from '../../frame/text-list';
import { copyString } from '../utf8';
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

/** A column's cells. Row `r` is string `codes[r] + 1` of the list, whose first is the missing one, or `numbers[r]`. */
interface Cells {
  readonly list: TextList;
  readonly codes: Int32Array;
  readonly numbers: Float64Array | null;
  readonly isTime: boolean;
}

const NO_CODES = new Int32Array(0);
/** The room set aside for numbers is several times what they take, so it is reused. */
const SCRATCH = Buffer.allocUnsafeSlow(8 << 20);

function cellsOf({ data }: Column, style: Style): Cells {
  const listed = (strings: readonly string[], codes: Int32Array, numbers: Float64Array | null = null): Cells => ({
    list: TextList.of([style.missing].concat(strings)),
    codes,
    numbers,
    isTime: data.type === 'time',
  });
  if (data.type === 'boolean') return listed(['false', 'true'], new Int32Array(data.values));
  if (data.type === 'text') {
    const { values, dictionary } = compactText(data);
    return listed(
      dictionary.map((text) => style.text(text)),
      values,
    );
  }
  if (data.type !== 'any') return listed([style.infinity, `-${style.infinity}`], NO_CODES, data.values);
  const spelled = data.values.map((value) => (value === null ? '' : style.other(value)));
  return listed(
    spelled,
    Int32Array.from(data.values, (value, row) => (value === null ? -1 : row)),
  );
}

function mostBytes({ list: { offsets }, codes, numbers }: Cells): number {
  let bytes = (numbers?.length ?? 0) * Math.max(LONGEST_DIGITS, offsets[1]);
  for (let row = 0; row < codes.length; row++) bytes += offsets[codes[row] + 2] - offsets[codes[row] + 1];
  return bytes;
}

const isMissing = ({ codes, numbers }: Cells, row: number): boolean =>
  numbers ? Number.isNaN(numbers[row]) : codes[row] < 0;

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
  const between = TextList.of([...gaps, blank]);
  const mark = style.decimalMark.charCodeAt(0);
  const { timeQuote, numberQuote } = style;
  const size = cells.reduce((total, each) => total + mostBytes(each), length * between.bytes.length);
  const bytes = size <= SCRATCH.length ? SCRATCH : Buffer.allocUnsafe(size);
  let at = 0;
  for (let row = 0; row < length; row++) {
    let blanks = 0;
    while (blanks < cells.length && isMissing(cells[blanks], row)) blanks++;
    if (blanks === cells.length) at = copyString(between, gaps.length, bytes, at);
    for (let index = 0; index < cells.length; index++) {
      const { list, codes, numbers, isTime } = cells[index];
      at = copyString(between, index, bytes, at);
      const value = numbers === null ? Number.NaN : numbers[row];
      if (Number.isFinite(value)) {
        const quote = isTime ? timeQuote : numberQuote;
        if (quote !== '') at = putAscii(quote, bytes, at);
        at = isTime ? putTime(value, bytes, at) : putNumber(value, mark, bytes, at);
        if (quote !== '') at = putAscii(quote, bytes, at);
      } else at = copyString(list, numbers === null ? codes[row] + 1 : value > 0 ? 1 : value < 0 ? 2 : 0, bytes, at);
    }
    at = copyString(between, cells.length, bytes, at);
  }
  return Buffer.from(bytes.subarray(0, at));
}

export const separatedBy = (separator: string, columns: number): string[] =>
  Array.from({ length: columns + 1 }, (_, index) => (index === columns ? '\n' : index === 0 ? '' : separator));
