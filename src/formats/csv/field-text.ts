import { decodeText } from '../source/encoding';

/** The writer puts an apostrophe before text that a spreadsheet would run as a formula. */
const GUARDED_FORMULA = /^'+[=+\-@\t\r]/;

/** Missing in any column, unless it is quoted text. */
export const MISSING_WORDS = new Set([
  '',
  'NA',
  'N/A',
  'n/a',
  '#N/A',
  'NaN',
  'NAN',
  'nan',
  'NULL',
  'null',
  '\\N',
  '<NA>',
]);
/** Missing among numbers, times and booleans, but good text. */
const PLACEHOLDER = /^(-+|[–—?.]|n[./]?a\.?|[-+]?nan|nat|none|null|nil|missing|undefined|#nv|#div\/0!|#value!|#num!)$/i;

/** The bytes from `start` to `end` as text, exactly as spelled. */
export function spelling(bytes: Buffer, start: number, end: number, encoding: string | undefined): string {
  let all = 0;
  for (let at = start; at < end; at++) all |= bytes[at];
  return all < 128 ? bytes.toString('latin1', start, end) : decodeText(bytes.subarray(start, end), encoding);
}

/** Without white space, and without the zeros that a power loss or a fixed-width export leaves. */
export function unpadded(spelled: string): string {
  let [start, end] = [0, spelled.length];
  while (spelled.charCodeAt(start) === 0) start++;
  while (end > start && spelled.charCodeAt(end - 1) === 0) end--;
  return spelled.slice(start, end).trim();
}

export function isQuoted(trimmed: string, quote: string | null): boolean {
  return trimmed.length >= 2 && trimmed[0] === quote && trimmed.at(-1) === quote;
}

/** A field without the padding and quotes around it. What is inside quotes stays as it is. */
export function fieldText(spelled: string, quote: string | null): string {
  const trimmed = unpadded(spelled);
  if (quote === null || !isQuoted(trimmed, quote)) return trimmed;
  const text = trimmed.slice(1, -1).replaceAll(quote + quote, quote);
  return GUARDED_FORMULA.test(text) ? text.slice(1) : text;
}

export function isMissingWord(text: string): boolean {
  return MISSING_WORDS.has(text);
}

/** Whether the text stands for a missing value in a column that is not text. */
export function isPlaceholder(text: string): boolean {
  return MISSING_WORDS.has(text) || PLACEHOLDER.test(text);
}

/** 1, 0, or NaN for any other text. */
export function parseBoolean(text: string): number {
  const word = text.toLowerCase();
  return word === 'true' ? 1 : word === 'false' ? 0 : Number.NaN;
}

/** Users' text, cut short for a message. */
export function excerpt(text: string): string {
  return `'${text.length > 60 ? `${text.slice(0, 57)}...` : text}'`;
}
