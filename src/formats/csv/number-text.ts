// The spellings of numbers that the kernels leave to JavaScript, and what a spelling tells of a file's style.

import type { NumberStyle } from './plan-types';

const PLAIN = /^[-+−]?(?:\d+(?:([.,])\d*)?|([.,])\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = /^[-+−]?[1-9]\d{0,2}([.,'’ \u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?$/;
/** Addresses and telephone numbers, which would pass for groups of thousands. */
const NOT_GROUPED = /^\d+(\.\d+){3}$|^\+?[\d ]+$/;
const EITHER_WAY = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
const INFINITE = /^[-+−]?inf(inity)?$/i;

export interface NumberSpelling {
  /** The decimal mark, if there is one. */
  readonly decimal?: string;
  /** What separates thousands, if anything does. */
  readonly group?: string;
  /** The mark of a number such as `1,234`, which could be either. */
  readonly either?: string;
}

/** `undefined` if the text is no number in any style. */
export function numberSpelling(text: string): NumberSpelling | undefined {
  const plain = PLAIN.exec(text);
  if (plain) return EITHER_WAY.test(text) ? { either: plain[1] } : { decimal: plain[1] ?? plain[2] };
  const grouped = GROUPED.exec(text);
  if (grouped && !NOT_GROUPED.test(text)) return { group: grouped[1], decimal: grouped[2] };
  return INFINITE.test(text) ? {} : undefined;
}

/**
 * NaN if the text is no number, or one that could be read two ways. A mark that can only be a decimal one is taken as
 * such whatever the style, unless `isStrict`.
 */
export function parseNumberText(text: string, style: NumberStyle, isStrict: boolean): number {
  const spelling = numberSpelling(text);
  if (!spelling) return Number.NaN;
  let { group } = spelling;
  if (spelling.either !== undefined && spelling.either !== style.decimal && !style.takesEitherMark) {
    if (!style.groupsThousands) return Number.NaN;
    group = spelling.either;
  }
  if (isStrict && (group === style.decimal || (spelling.decimal ?? style.decimal) !== style.decimal)) return Number.NaN;
  const digits = group === undefined ? text : text.replaceAll(group, '');
  return Number(digits.replace(',', '.').replace('−', '-').replace(/inf.*/i, 'Infinity'));
}

/** Whether reading the text as a number would lose something: leading zeros, or the last digits of a long integer. */
export function losesDigits(text: string): boolean {
  if (/^0\d+$/.test(text)) return true;
  if (text.length < 16 || !/^-?\d+$/.test(text)) return false;
  return String(Number(text)) !== text;
}
