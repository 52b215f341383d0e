import { type ColumnData, MISSING_CODE } from '../../frame/column-data';
import { TextList } from '../../frame/text-list';
import { type FieldRules, readValue } from '../csv/values';
import { readCodedValues, valueData } from '../field-values';
import { DATE_ORDERS } from '../time/parse';
import { parseJson, textOf } from './json-text';
import type { Field, Scanner } from './scanner';

/** Parses one field of the rows that are in the scanner. It lasts for a piece, and so does its dictionary. */
export type ColumnReader = (onBad: (row: number, text: string) => void) => ColumnData;

const MOST_ENTRIES = 1 << 17;
const MOST_BYTES = 8 << 20;

let lastOwner = 0;

const textAt = (scanner: Scanner, field: Field, row: number): string =>
  textOf(scanner.jsonAt(field, row) as string).trim();

/** Codes the field's spellings, asking `codeOf` only about those that the kernels have not cached for `owner`. */
function readCodes(scanner: Scanner, field: Field, owner: number, codeOf: (row: number) => number): Int32Array {
  const { kernels, rowCount, out, pending } = scanner;
  const left = kernels.readCodes(field.cell, rowCount, out, pending, owner);
  const { words } = scanner;
  const unknown = kernels.UNKNOWN_CODE.value;
  const codes = words.slice(out >> 2, (out >> 2) + rowCount);
  for (let at = pending >> 2, end = at + 2 * left; at < end; at += 2) {
    const row = words[at];
    const cached = words[at + 1] >> 2;
    codes[row] = cached === 0 || words[cached] === unknown ? codeOf(row) : words[cached];
    if (cached !== 0) words[cached] = codes[row];
  }
  return codes;
}

function textReader(scanner: Scanner, field: Field, { markers }: FieldRules): ColumnReader {
  let entries: TextList | undefined;
  let owner = 0;
  return () => {
    // Starting afresh bounds the memory of a field whose values hardly repeat.
    if (!entries || entries.length > MOST_ENTRIES || entries.byteLength > MOST_BYTES) {
      [entries, owner] = [new TextList(), ++lastOwner];
    }
    const dictionary = entries;
    const values = readCodes(scanner, field, owner, (row) => {
      if (markers.texts.size === 0 && scanner.addPlainText(field, row, dictionary)) return dictionary.length - 1;
      const json = scanner.jsonAt(field, row) as string;
      const text = textOf(json);
      return json === 'NaN' || markers.texts.has(text) ? MISSING_CODE : dictionary.add(text);
    });
    return { type: 'text', values, dictionary };
  };
}

/** For what the kernels cannot parse, each distinct spelling once: booleans, and times by a pattern or with markers. */
function spelledReader(scanner: Scanner, field: Field, rules: FieldRules): ColumnReader {
  return (onBad) => {
    const texts: string[] = [];
    const codes = readCodes(scanner, field, ++lastOwner, (row) => texts.push(textAt(scanner, field, row)) - 1);
    return readCodedValues(codes, texts, rules, onBad);
  };
}

function kernelReader(scanner: Scanner, field: Field, rules: FieldRules): ColumnReader {
  const { column, times } = rules;
  const isEpoch = column.type === 'time' && column.isEpoch;
  return (onBad) => {
    const { kernels, rowCount, out, pending } = scanner;
    const left =
      column.type === 'number' || isEpoch
        ? kernels.readNumbers(field.cell, rowCount, out, pending)
        : kernels.readTimes(field.cell, rowCount, out, pending, DATE_ORDERS[times.order], times.zone !== undefined);
    const { words } = scanner;
    const values = new Float64Array(words.buffer, out, rowCount).slice();
    if (isEpoch) for (let row = 0; row < rowCount; row++) values[row] = times.fromNumber(values[row]);
    for (let at = pending >> 2, end = at + 2 * left; at < end; at += 2) {
      const row = words[at];
      if (times.zone && !Number.isNaN(values[row])) {
        values[row] = times.zone.instantOf(values[row]);
        continue;
      }
      const text = textAt(scanner, field, row);
      const value = readValue(text, rules);
      if (value === undefined) onBad(row, text);
      else values[row] = value;
    }
    return valueData(rules, values);
  };
}

function anyData(scanner: Scanner, field: Field): ColumnData {
  const cells = Array.from({ length: scanner.rowCount }, (_, row) => scanner.jsonAt(field, row) ?? 'null');
  return { type: 'any', values: parseJson(`[${cells.join()}]`) as unknown[] };
}

export function columnReader(scanner: Scanner, field: Field, rules: FieldRules, isAny: boolean): ColumnReader {
  const { column, times, markers } = rules;
  if (isAny) return () => anyData(scanner, field);
  if (column.type === 'text') return textReader(scanner, field, rules);
  const isSpelled = column.type === 'boolean' || (column.type === 'time' && (times.pattern || markers.texts.size > 0));
  return (isSpelled ? spelledReader : kernelReader)(scanner, field, rules);
}
