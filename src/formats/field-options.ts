import { checkOptionNames } from '../common/options';
import { type CsvOptions, checkCsvOptions } from './csv/options';

const NAMES = ['types', 'missing', 'timeFormat', 'timeZone', 'onBadRow', 'encoding'] as const;

/** The options that JSON Lines and patterned text share with `csv()`. */
export type FieldOptions = Pick<CsvOptions, 'types' | 'missing' | 'timeFormat' | 'timeZone' | 'onBadRow' | 'encoding'>;

export function checkFieldOptions(caller: string, options: FieldOptions, ownNames: readonly string[]): void {
  checkOptionNames(caller, options, [...ownNames, ...NAMES]);
  checkCsvOptions(Object.fromEntries(NAMES.map((name) => [name, options[name]])));
}
