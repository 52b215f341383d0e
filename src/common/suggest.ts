import { closest } from 'fastest-levenshtein';
import { TsmrError } from './errors';

const LISTED_NAMES = 12;

/** "Did you mean ...?" followed by the choices, for a name that is not among them. */
export function suggest(name: string, choices: readonly string[]): string {
  if (choices.length === 0) return 'There are none.';
  const folded = choices.map((choice) => choice.toLowerCase());
  const wanted = String(name).toLowerCase();
  const prefixed = folded.findIndex((choice) => choice.startsWith(wanted));
  const nearest = choices[prefixed >= 0 ? prefixed : folded.indexOf(closest(wanted, folded))];
  const more = choices.length > LISTED_NAMES ? ` and ${choices.length - LISTED_NAMES} more` : '';
  const listed = choices.slice(0, LISTED_NAMES).map((choice) => `'${choice}'`);
  return `Did you mean '${nearest}'? The choices are ${listed.join(', ')}${more}.`;
}

export function unknownColumn(name: string, columns: readonly string[]): TsmrError {
  return new TsmrError('UNKNOWN_COLUMN', `There is no column '${name}'. ${suggest(name, columns)}`);
}
