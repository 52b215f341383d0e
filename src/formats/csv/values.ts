// Reads the fields that the kernels leave to JavaScript, and says what is wrong with one that cannot be read.

import { Replan } from '../format';
import { ambiguousDates, looksLikeTime } from '../time/date-order';
import type { TimeReader } from '../time/time-reader';
import { isIdName } from './column-evidence';
import type { Fault } from './faults';
import { excerpt, isMissingWord, isPlaceholder, parseBoolean } from './field-text';
import type { Markers } from './markers';
import { losesDigits, numberSpelling, parseNumberText } from './number-text';
import type { ColumnPlan, CsvShared, NumberStyle, Revision } from './plan-types';

/** Everything that decides how one field of one file is read. */
export interface FieldRules {
  readonly column: ColumnPlan;
  readonly style: NumberStyle;
  readonly markers: Markers;
  readonly shared: CsvShared;
  readonly times: TimeReader;
}

function replan(revision: Revision): Replan {
  return new Replan(revision);
}

function readNumber(text: string, { column, style, shared }: FieldRules): number {
  if (column.basis !== 'declared' && !column.isEpoch && losesDigits(text)) {
    throw replan({ kind: 'text', column: column.name, example: text });
  }
  const value = parseNumberText(text, style, shared.options.decimal !== undefined);
  return column.basis === 'declared' && /^0x[\da-f]+$/i.test(text) ? Number(text) : value;
}

function readTime(text: string, rules: FieldRules): number {
  const { times, column, shared } = rules;
  const time = times.fromText(text);
  if (!Number.isNaN(time)) return time;
  if (column.isEpoch) return times.fromNumber(readNumber(text, rules));
  if (shared.options.timeFormat !== undefined || times.order !== 'none' || !looksLikeTime(text)) return time;
  throw shared.isSurveyed ? ambiguousDates(column.name, shared.ambiguousDate ?? text) : replan({ kind: 'survey' });
}

/** The value of a field of a column that is not text: NaN if it is missing, and `undefined` if it is bad. */
export function readValue(text: string, rules: FieldRules): number | undefined {
  const { column, markers } = rules;
  if (isMissingWord(text) || markers.texts.has(text)) return Number.NaN;
  if (column.basis === 'open' && !numberSpelling(text)) throw replan({ kind: 'survey' });
  const value =
    column.type === 'number'
      ? readNumber(text, rules)
      : column.type === 'time'
        ? readTime(text, rules)
        : readFlag(text, column);
  if (!Number.isNaN(value)) return value;
  if (isPlaceholder(text)) return Number.NaN;
  const takesAnyText = column.type === 'boolean' || (column.type === 'number' && isIdName(column.name));
  if (takesAnyText && column.basis === 'seen') throw replan({ kind: 'text', column: column.name, example: text });
  return undefined;
}

function readFlag(text: string, column: ColumnPlan): number {
  return column.basis === 'declared' && (text === '0' || text === '1') ? Number(text) : parseBoolean(text);
}

export function badValue(text: string, { column, style, times }: FieldRules, offset: number): Fault {
  const fault = (problem: string, advice: string): Fault => ({
    offset,
    column: column.name,
    problem: `${excerpt(text)} ${problem}`,
    advice,
  });
  const others = 'If it marks a missing value, list it in `missing`; if the column is text, say so in `types`.';
  if (column.type === 'boolean') return fault('is not true or false', others);
  if (column.type === 'time') {
    const order = times.order === 'none' ? '' : ` with the ${times.order.replace('First', '')} first`;
    return fault(`is not a time${order}`, `\`timeFormat\` can describe it. ${others}`);
  }
  const spelling = numberSpelling(text);
  if (spelling?.either)
    return fault('could have a decimal mark or a thousands separator', "Set `decimal` to '.' or ','.");
  return spelling
    ? fault(`is not a number with the decimal mark '${style.decimal}'`, 'Check `decimal`.')
    : fault('is not a number', others);
}

/** Whether a bad value could be the start of a good one. */
export function mayBeCutShort(text: string, { type }: ColumnPlan): boolean {
  if (type === 'boolean') return ['true', 'false'].some((word) => word.startsWith(text.toLowerCase()));
  return type === 'time' ? /^\d/.test(text) && !looksLikeTime(text) : /^[-+]?[\d.,]*(e[-+]?)?$/i.test(text);
}
