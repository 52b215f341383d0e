import { types } from 'node:util';
import { TsmrError } from '../../common/errors';
import { badOption, checkOptionNames } from '../../common/options';
import { checkFieldOptions, type FieldOptions } from '../field-options';
import type { Format } from '../format';

/** All but `encoding` bear on the columns that `pattern` makes. */
export interface TextOptions extends FieldOptions {
  /** Makes a frame with a column for each named group. A line that does not match is a bad row. */
  readonly pattern?: RegExp | string;
}

/** @internal Without the flags that make a pattern remember its last match. */
export function compilePattern(pattern: RegExp | string): { expression: RegExp; names: string[] } {
  try {
    const expression =
      typeof pattern === 'string'
        ? new RegExp(pattern)
        : new RegExp(pattern.source, pattern.flags.replace(/[gy]/g, ''));
    // With an empty alternative it matches anything, and so lists its groups.
    const names = Object.keys(new RegExp(`${expression.source}|`, expression.flags).exec('')?.groups ?? {});
    if (names.length > 0) return { expression, names };
  } catch (cause) {
    throw new TsmrError('BAD_ARGUMENT', `\`pattern\` is not valid. ${(cause as Error).message}.`, { cause });
  }
  throw badOption('pattern', pattern, 'a regular expression with named groups, such as /(?<host>\\S+) (?<message>.*)/');
}

/**
 * Lines of text, plain or gzipped: a map gets a `string[]`, or with `pattern` a frame. As an output format it writes
 * a line for each value, after its key and a tab.
 * @example text({ pattern: /^(?<time>\S+) (?<level>\w+) (?<message>.*)/ })
 */
export function text(options: TextOptions = {}): Format<TextOptions> {
  checkFieldOptions('text()', options, ['pattern']);
  const { pattern } = options;
  if (pattern === undefined) checkOptionNames('text() without a pattern', options, ['pattern', 'encoding', 'onBadRow']);
  else if (typeof pattern === 'string' || types.isRegExp(pattern)) compilePattern(pattern);
  else throw badOption('pattern', pattern, 'a regular expression');
  return { name: 'text', options: structuredClone(options) };
}
