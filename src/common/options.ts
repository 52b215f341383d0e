import { inspect } from 'node:util';
import { TsmrError } from './errors';
import { suggest } from './suggest';

export function badOption(name: string, value: unknown, expected: string): TsmrError {
  return new TsmrError('BAD_ARGUMENT', `\`${name}\` must be ${expected}, not ${inspect(value, { depth: 0 })}.`);
}

/** A misspelt option would otherwise be ignored in silence. */
export function checkOptionNames(caller: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null) throw badOption('options', options, 'an object');
  for (const name of Object.keys(options)) {
    if (!known.includes(name)) {
      throw new TsmrError('BAD_ARGUMENT', `${caller} has no option '${name}'. ${suggest(name, known)}`);
    }
  }
}

/** Passes an option that was left out. */
export function checkInteger(name: string, value: number | undefined, least: number, most?: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= (most ?? Infinity))) return;
  throw badOption(
    name,
    value,
    `a whole number ${most === undefined ? `of ${least} or more` : `from ${least} to ${most}`}`,
  );
}

/** Passes an option that was left out. */
export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw badOption(name, value, `one of ${choices.map((choice) => inspect(choice)).join(', ')}`);
}
