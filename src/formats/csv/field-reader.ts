import { type ColumnData, DictionaryBuilder, MISSING_CODE } from '../../frame/column-data';
import { DATE_ORDERS } from '../time/parse';
import { FieldCodes } from './field-codes';
import { fieldText, isMissingWord, isQuoted } from './field-text';
import type { CsvDetail } from './plan-types';
import type { Scanner } from './scanner';
import { type FieldRules, readValue } from './values';

/** Parses one field of the rows that are in the scanner. It lasts for a piece, and so does its dictionary. */
export type FieldReader = (rowCount: number, onBad: (row: number) => void) => ColumnData;

const BAD_CODE = -2;

function textReader(scanner: Scanner, field: number, { layout, source }: CsvDetail, rules: FieldRules): FieldReader {
  const knowsMissingWords = rules.column.basis !== 'declared';
  const codes = new FieldCodes(scanner, field, source.encoding, () => {
    const builder = new DictionaryBuilder();
    const codeOf = (spelled: string): number => {
      const text = fieldText(spelled, layout.quote);
      const isWord = text === '' || (knowsMissingWords && isMissingWord(text));
      const isMissing = rules.markers.texts.has(text) || (isWord && !isQuoted(spelled.trim(), layout.quote));
      return isMissing ? MISSING_CODE : builder.codeOf(text);
    };
    return { codeOf, dictionary: builder.dictionary };
  });
  return (rowCount) => {
    codes.read(rowCount, false);
    return { type: 'text', values: scanner.codes.slice(0, rowCount), dictionary: codes.entries.dictionary };
  };
}

function blankOut(values: Float64Array, markers: readonly number[]): void {
  for (const marker of markers) {
    for (let row = 0; row < values.length; row++) if (values[row] === marker) values[row] = Number.NaN;
  }
}

/** Runs the kernel for the field, and returns the values with the rows that it left to JavaScript. */
function runKernel(
  scanner: Scanner,
  field: number,
  rules: FieldRules,
  rowCount: number,
): [Float64Array, Int32Array | null] {
  const { column, times, markers } = rules;
  const isNumeric = column.type === 'number' || (column.type === 'time' && column.isEpoch);
  // A marker such as 1970-01-01, or a pattern that the kernel does not know, must be seen before the kernel reads it.
  const needsText =
    (times.pattern && !times.pattern.order) || [...markers.texts].some((text) => /^\d+\W\w+\W\d/.test(text));
  if (!isNumeric && (column.type === 'boolean' || needsText)) return [new Float64Array(rowCount), null];
  const left = isNumeric
    ? scanner.kernels.readNumbers(field, rules.style.decimal.charCodeAt(0))
    : scanner.kernels.readTimes(field, DATE_ORDERS[times.order]);
  const values = scanner.values.slice(0, rowCount);
  if (column.isEpoch && column.type === 'time') {
    blankOut(values, markers.numbers);
    for (let row = 0; row < rowCount; row++) values[row] = times.fromNumber(values[row]);
  } else if (!isNumeric && times.zone) {
    for (let row = 0; row < rowCount; row++)
      if (scanner.codes[row] === 0) values[row] = times.zone.instantOf(values[row]);
  }
  const rows = left === 0 ? NO_ROWS : new Int32Array(left);
  for (let index = 0; index < left; index++) rows[index] = scanner.pending[2 * index];
  return [values, rows];
}

const NO_ROWS = new Int32Array(0);

function valueReader(scanner: Scanner, field: number, { layout, source }: CsvDetail, rules: FieldRules): FieldReader {
  const type = rules.column.type as 'number' | 'time' | 'boolean';
  const codes = new FieldCodes(scanner, field, source.encoding, () => {
    const values: number[] = [];
    const codeOf = (spelled: string): number => {
      const value = readValue(fieldText(spelled, layout.quote).trim(), rules);
      return value === undefined ? BAD_CODE : values.push(value) - 1;
    };
    return { codeOf, values };
  });
  return (rowCount, onBad) => {
    const [values, rows] = runKernel(scanner, field, rules, rowCount);
    const left = rows?.length ?? rowCount;
    if (left > 0) codes.read(left, rows !== null);
    for (let index = 0; index < left; index++) {
      const row = rows ? rows[index] : index;
      const code = scanner.codes[row];
      if (code === BAD_CODE) onBad(row);
      else values[row] = codes.entries.values[code];
    }
    if (type === 'number') blankOut(values, rules.markers.numbers);
    if (type !== 'boolean') return { type, values };
    const flags = new Int8Array(rowCount);
    for (let row = 0; row < rowCount; row++) flags[row] = Number.isNaN(values[row]) ? MISSING_CODE : values[row];
    return { type, values: flags };
  };
}

export function fieldReader(scanner: Scanner, field: number, detail: CsvDetail, rules: FieldRules): FieldReader {
  return (rules.column.type === 'text' ? textReader : valueReader)(scanner, field, detail, rules);
}
