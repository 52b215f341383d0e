import { TsmrError } from '../../common/errors';
import { badOption, checkChoice } from '../../common/options';
import { checkFieldOptions, type FieldOptions } from '../field-options';
import type { Format } from '../format';

export interface JsonlOptions extends FieldOptions {
  /**
   * A field that holds an array, such as `'readings'` or `'payload.samples'`. Each item becomes a row, beside the
   * line's other fields. Several arrays are read side by side, and must be equally long.
   */
  readonly explode?: string | readonly string[];
  /** rmr2's form: each line is JSON keys, a tab, and JSON values. Found from the file when reading. */
  readonly keyValue?: boolean;
}

/** @internal */
export const explodedNames = ({ explode = [] }: JsonlOptions): string[] => [explode].flat();

/**
 * JSON Lines, plain or gzipped, as frames. Nested fields become columns with dotted names, such as `gps.lat`, and
 * arrays stay arrays unless they are exploded.
 * @example readFrame('gateway.jsonl', { inputFormat: jsonl({ explode: 'readings' }) })
 */
export function jsonl(options: JsonlOptions = {}): Format<JsonlOptions> {
  checkFieldOptions('jsonl()', options, ['explode', 'keyValue']);
  checkChoice('keyValue', options.keyValue, [true, false]);
  const names = explodedNames(options);
  if (names.some((name) => typeof name !== 'string'))
    throw badOption('explode', options.explode, "a field's name, or several");
  const inner = names.find((name) => names.some((outer) => name.startsWith(`${outer}.`)));
  if (inner !== undefined) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `'${inner}' lies inside another exploded array. Explode the outer one, and take '${inner}' apart in a map.`,
    );
  }
  return { name: 'jsonl', options: structuredClone(options) };
}
