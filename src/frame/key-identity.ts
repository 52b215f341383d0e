import { inspect, types } from 'node:util';
import { TsmrError } from '../common/errors';
import { isPlainObject, typeOfValue } from './column-data';

/** Kinds of key, in the order in which they sort. */
export const KEY_KINDS = ['boolean', 'number', 'bigint', 'time', 'text', 'list', 'record', 'missing'] as const;
export type KeyKind = (typeof KEY_KINDS)[number];

export function keyKind(key: unknown): KeyKind {
  const type = typeOfValue(key);
  if (type !== 'any') return type ?? 'missing';
  if (typeof key === 'bigint') return 'bigint';
  if (Array.isArray(key) || types.isTypedArray(key)) return 'list';
  if (isPlainObject(key)) return 'record';
  throw new TsmrError(
    'BAD_ARGUMENT',
    `${inspect(key, { depth: 0 })} cannot be a key. Use a number, string, boolean or Date, or an array or plain ` +
      'object of those.',
  );
}

/** Fields in name order, since `{ a, b }` and `{ b, a }` are one key. */
export function fieldsOf(record: unknown): [string, unknown][] {
  return Object.entries(record as object).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Text that is equal exactly when the keys are, in type as well as content. */
export function keyIdentity(key: unknown): string {
  const kind = keyKind(key);
  if (kind === 'text') return JSON.stringify(key);
  if (kind === 'list') return `[${Array.from(key as unknown[], keyIdentity)}]`;
  if (kind === 'record') return `{${fieldsOf(key).flat().map(keyIdentity)}}`;
  return kind === 'missing' ? kind : `${kind}:${kind === 'time' ? Number(key) : key}`;
}
