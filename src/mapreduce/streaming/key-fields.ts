import { TsmrError } from '../../common/errors';
import type { KeyFields } from './spec';

/** One `-k` option, as `sort` has them. Fields and characters count from 1, and an end of 0 is open. */
export interface KeyField {
  readonly startField: number;
  readonly startCharacter: number;
  readonly endField: number;
  readonly endCharacter: number;
  readonly numeric: boolean;
  readonly reverse: boolean;
}

// Bytes take the characters up to 255, which leaves the higher ones to give a sort key its structure.
const AFTER_SORT_KEY = '\u0200';

/** Reads options such as `-k1,1 -k2,2nr`. A bare `-n` or `-r` holds for the fields that have no letter of their own. */
export function parseKeyFields(property: string, options: string): KeyField[] {
  const words = options.replace(/-k\s+/g, '-k').split(/\s+/).filter(Boolean);
  const common = words.filter((word) => /^-[nr]+$/.test(word));
  const keys = words.filter((word) => !common.includes(word));
  return (keys.length === 0 && common.length > 0 ? ['-k1'] : keys).map((word) => {
    const match = /^-k([1-9]\d*)(?:\.([1-9]\d*))?[nr]*(?:,([1-9]\d*)(?:\.(\d+))?[nr]*)?$/.exec(word);
    if (!match) throw new TsmrError('BAD_ARGUMENT', `${property} has '${word}'. Write fields such as -k1,1 -k2,2nr.`);
    const [, startField, startCharacter = 1, endField = 0, endCharacter = 0] = match;
    const letters = /[nr]/.test(word) ? word : common.join('');
    return {
      startField: Number(startField),
      startCharacter: Number(startCharacter),
      endField: Number(endField),
      endCharacter: Number(endCharacter),
      numeric: letters.includes('n'),
      reverse: letters.includes('r'),
    };
  });
}

/** The text of each field. One that the key lacks is empty. */
function fieldsOf(key: string, { separator, fields }: KeyFields): string[] {
  const parts = key.split(separator);
  const startOf = (field: number): number =>
    parts.slice(0, field - 1).reduce((start, part) => start + part.length + separator.length, 0);
  return fields.map(({ startField, startCharacter, endField, endCharacter }) => {
    const isOpen = endField === 0 || endField > parts.length;
    const end = isOpen ? key.length : startOf(endField) + (endCharacter || parts[endField - 1].length);
    return key.slice(startOf(startField) + startCharacter - 1, end);
  });
}

/** Java's hash of signed bytes. `Text` starts it at 1, and the key field partitioner at 0. */
export function hashBytes(bytes: string, start: number): number {
  let hash = start;
  for (let at = 0; at < bytes.length; at++) hash = (Math.imul(31, hash) + ((bytes.charCodeAt(at) << 24) >> 24)) | 0;
  return hash;
}

function hashOf(key: string, by: KeyFields | null): number {
  if (!by) return hashBytes(key, 1);
  if (by.fields.length > 0) return hashBytes(fieldsOf(key, by).join(''), 0);
  // With no field named, Hadoop takes the hash of the key as a Java string.
  const text = Buffer.from(key, 'latin1').toString();
  return text.split('').reduce((hash, unit) => (Math.imul(31, hash) + unit.charCodeAt(0)) | 0, 0);
}

/** The reducer that Hadoop gives this key to. */
export function partitionOf(key: string, by: KeyFields | null, reducers: number): number {
  return (hashOf(key, by) & 0x7fff_ffff) % reducers;
}

/** Bytes that sort as the leading number does, however many digits it has. Text without one counts as 0. */
function numberBytes(text: string): string {
  const [, minus, whole, fraction = ''] = /^(-?)0*(\d*)(?:\.(\d*[1-9]))?/.exec(text) as RegExpExecArray;
  if (whole === '' && fraction === '') return '1';
  const digits = String(whole.length).padStart(9, '0') + whole + fraction;
  return minus ? `0${digits.replace(/\d/g, (digit) => String(9 - Number(digit)))}:` : `2${digits}`;
}

/** The key behind a prefix that makes the engine's order of characters the order that the fields ask for. */
export function sortKeyOf(key: string, by: KeyFields): string {
  let prefix = '';
  for (const [index, text] of fieldsOf(key, by).entries()) {
    const { numeric, reverse } = by.fields[index];
    const bytes = numeric ? numberBytes(text) : text;
    for (let at = 0; at <= bytes.length; at++) {
      const rank = at < bytes.length ? bytes.charCodeAt(at) + 1 : 0;
      prefix += String.fromCharCode(reverse ? 256 - rank : rank);
    }
  }
  return prefix + AFTER_SORT_KEY + key;
}

/** Undoes `sortKeyOf`, and passes a plain key. */
export function plainKey(key: string): string {
  return key.slice(key.indexOf(AFTER_SORT_KEY) + 1);
}
