import { types } from 'node:util';
import { TsmrError } from '../../common/errors';

function asJsonValue(_: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (types.isTypedArray(value) || types.isSet(value)) return [...value];
  return types.isMap(value) ? Object.fromEntries(value) : value;
}

/** Any value as JSON. Typed arrays and sets become arrays, maps objects, and a `bigint` its digits in quotes. */
export function cellJson(value: unknown): string {
  try {
    const json = JSON.stringify(value, asJsonValue);
    if (json !== undefined) return json;
    throw new Error(`it is a ${typeof value}`);
  } catch (cause) {
    throw new TsmrError('BAD_ARGUMENT', `A value cannot be written as JSON: ${(cause as Error).message}`, { cause });
  }
}
