import { types } from 'node:util';
import { isPlainObject } from '../frame/column-data';

/** A nested value from a library's decoder, with plain arrays, and numbers for the integers that a double holds. */
export function plainValue(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (types.isUint8Array(value)) return Uint8Array.from(value);
  if (Array.isArray(value) || types.isTypedArray(value)) return Array.from(value as unknown[], plainValue);
  if (!isPlainObject(value)) return value ?? null;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plainValue(field)]));
}
