import { type ColumnData, inZone, MISSING_CODE } from '../../frame/column-data';
import { DATE_ORDERS } from '../time/parse';
import { FieldCodes } from './field-codes';
import { fieldText, spelling } from './field-text';
import type { CsvDetail } from './plan-types';
import type { Scanner } from './scanner';
import { TextEntries } from './text-entries';
import { type FieldRules, readValue } from './values';

/** Hears of a value that is bad, or with a `doubt` of one that needs another plan or an option. */
type OnUnread = (row: number, doubt: Error | undefined) => void;

/** Parses one field of the rows that are in the scanner. It lasts for a piece, and so does its dictionary. */
export type FieldReader = (rowCount: number, onUnread: OnUnread) => ColumnData;

function textReader(scanner: Scanner, field: number, detail: CsvDetail, rules: FieldRules): FieldReader {
  const codes = new FieldCodes(scanner, field, () => new TextEntries(detail, rules));
  return (rowCount) => {
    codes.read(rowCount, false);
    return { type: 'text', values: scanner.copyOf(scanner.codes, rowCount), dictionary: codes.entries.dictionary };
  };
}

function blankOut(values: Float64Array, markers: readonly number[]): void {
  for (const marker of markers) {
    for (let row = 0; row < values.length; row++) if (values[row] === marker) values[row] = Number.NaN;
  }
}

/** Fills `scanner.values` for this many rows, and returns how many of them it left pending for JavaScript. */
type Kernel = (rowCount: number) => number;

/** `undefined` for a field that JavaScript reads alone. */
function kernelOf(scanner: Scanner, field: number, { column, times, markers, style }: FieldRules): Kernel | undefined {
  const readNumbers = (): number => scanner.kernels.readNumbers(field, style.decimal.charCodeAt(0));
  if (column.type !== 'time') return column.type === 'number' ? readNumbers : undefined;
  if (column.isEpoch) {
    return (rowCount) => {
      const left = readNumbers();
      const values = scanner.values.subarray(0, rowCount);
      blankOut(values, markers.numbers);
      for (let row = 0; row < rowCount; row++) values[row] = times.fromNumber(values[row]);
      return left;
    };
  }
  // The kernel would take a marker such as 1970-01-01 for a time, and misread a pattern whose order it does not know.
  const hasDateMarker = [...markers.texts].some((text) => !Number.isNaN(times.fromText(text)));
  if (hasDateMarker || (times.pattern && !times.pattern.order)) return undefined;
  return (rowCount) => {
    const left = scanner.kernels.readTimes(field, DATE_ORDERS[times.order]);
    const { values, codes: hasOffset } = scanner;
    const { zone } = times;
    if (zone) for (let row = 0; row < rowCount; row++) if (!hasOffset[row]) values[row] = zone.instantOf(values[row]);
    return left;
  };
}

function valueReader(scanner: Scanner, field: number, { layout, source }: CsvDetail, rules: FieldRules): FieldReader {
  const type = rules.column.type as 'number' | 'time' | 'boolean';
  const codes = new FieldCodes(scanner, field, () => {
    const values: (number | undefined | Error)[] = [];
    const codeOf = (input: Buffer, start: number, end: number): number => {
      try {
        values.push(readValue(fieldText(spelling(input, start, end, source.encoding), layout.quote).trim(), rules));
      } catch (error) {
        // Reported when its row is reached, so that the earliest surprise decides wherever the chunks end.
        values.push(error as Error);
      }
      return values.length - 1;
    };
    return { codeOf, values };
  });
  const kernel = kernelOf(scanner, field, rules);
  const readRest = (values: Float64Array, left: number, onUnread: OnUnread): void => {
    // Looking up the codes overwrites the list of pending rows.
    const pending = kernel && scanner.pending.slice(0, 2 * left);
    codes.read(left, pending !== undefined);
    for (let index = 0; index < left; index++) {
      const row = pending ? pending[2 * index] : index;
      const value = codes.entries.values[scanner.codes[row]];
      if (typeof value === 'number') values[row] = value;
      else onUnread(row, value);
    }
  };
  return (rowCount, onUnread) => {
    const left = kernel ? kernel(rowCount) : rowCount;
    const values = scanner.copyOf(scanner.values, rowCount);
    if (left > 0) readRest(values, left, onUnread);
    if (type === 'number') blankOut(values, rules.markers.numbers);
    if (type !== 'boolean') return inZone({ type, values }, rules.times.zoneName);
    const flags = new Int8Array(rowCount);
    for (let row = 0; row < rowCount; row++) flags[row] = Number.isNaN(values[row]) ? MISSING_CODE : values[row];
    return { type, values: flags };
  };
}

export function fieldReader(scanner: Scanner, field: number, detail: CsvDetail, rules: FieldRules): FieldReader {
  return (rules.column.type === 'text' ? textReader : valueReader)(scanner, field, detail, rules);
}
