import { badOption, checkChoice, checkInteger, checkOptionNames } from '../../common/options';
import type { Format } from '../format';
import { checkEncoding } from '../source/encoding';
import { type TimeOptions, TimeReader } from '../time/time-reader';

/** `'string'` is another name for `'text'`. */
export type CsvColumnType = 'number' | 'text' | 'string' | 'time' | 'boolean';
export type MissingMarkers = string | number | readonly (string | number)[];

/** Everything is found from the files unless it is given here. */
export interface CsvOptions extends TimeOptions {
  /** One character. `' '` stands for runs of spaces and tabs. */
  readonly separator?: string;
  /** The decimal mark. Once it is given, the other of the two separates thousands. */
  readonly decimal?: '.' | ',';
  /** The character that encloses fields, by default `"`. With `null`, no character does. */
  readonly quote?: string | null;
  /** Whether a line holds the column names. */
  readonly header?: boolean;
  /** Names for the columns, in the order of the fields. They replace those of a header. */
  readonly names?: readonly string[];
  /** Lines to pass over at the start of each file. */
  readonly skipLines?: number;
  /** More markers of a missing value, for all columns or by column. `-200` also matches `-200.0`. */
  readonly missing?: MissingMarkers | Readonly<Record<string, MissingMarkers>>;
  /** The types of some columns, by name, or one type for all. */
  readonly types?: CsvColumnType | Readonly<Record<string, CsvColumnType>>;
  /** Such as `'shift_jis'`. UTF-8, Windows-1252 and UTF-16 with a byte-order mark need not be named. */
  readonly encoding?: string;
  /** A row that does not fit is an error, or with `'skip'` is dropped, counted and shown in the notes. */
  readonly onBadRow?: 'error' | 'skip';
  /** Fills a row that has too few fields with missing values, instead of calling it bad. */
  readonly padShortRows?: boolean;
  /** Compresses output. Input is unpacked whenever it needs to be. */
  readonly gzip?: boolean;
}

const OPTION_NAMES: readonly (keyof CsvOptions)[] = [
  'separator',
  'decimal',
  'quote',
  'header',
  'names',
  'skipLines',
  'missing',
  'types',
  'encoding',
  'timeFormat',
  'timeZone',
  'onBadRow',
  'padShortRows',
  'gzip',
];
const TYPES: readonly CsvColumnType[] = ['number', 'text', 'string', 'time', 'boolean'];

/** Whether an option has a value for each of some columns. */
export function isByColumn<Value>(
  option: Value | Readonly<Record<string, Value>> | undefined,
): option is Readonly<Record<string, Value>> {
  return typeof option === 'object' && option !== null && !Array.isArray(option);
}

/** The value for one column, of an option that has one for all columns or some by name. */
export function forColumn<Value>(
  option: Value | Readonly<Record<string, Value>> | undefined,
  name: string,
): Value | undefined {
  if (!isByColumn(option)) return option;
  return Object.hasOwn(option, name) ? option[name] : undefined;
}

function valuesOf(option: unknown): unknown[] {
  if (option === undefined) return [];
  return isByColumn(option) ? Object.values(option) : [option];
}

function checkCharacter(name: string, value: unknown): void {
  if (value === undefined || (typeof value === 'string' && /^[^\r\n\da-z.+\-\u0080-\uffff]$/i.test(value))) return;
  throw badOption(name, value, 'one ASCII character that cannot be part of a number or a word');
}

export function checkCsvOptions(options: CsvOptions): void {
  checkOptionNames('csv()', options, OPTION_NAMES);
  const { separator, quote = '"', names } = options;
  checkCharacter('separator', separator);
  if (quote !== null) checkCharacter('quote', quote);
  if (quote === separator) throw badOption('quote', quote, 'different from `separator`');
  checkChoice('decimal', options.decimal, ['.', ',']);
  checkChoice('header', options.header, [true, false]);
  checkChoice('padShortRows', options.padShortRows, [true, false]);
  checkChoice('gzip', options.gzip, [true, false]);
  checkChoice('onBadRow', options.onBadRow, ['error', 'skip']);
  checkInteger('skipLines', options.skipLines, 0);
  const areNames = Array.isArray(names) && names.length > 0 && names.every((name) => typeof name === 'string');
  if (names !== undefined && (!areNames || new Set(names).size < names.length)) {
    throw badOption('names', names, 'an array of different names');
  }
  for (const type of valuesOf(options.types)) checkChoice('types', type, TYPES);
  for (const marker of valuesOf(options.missing).flat()) {
    if (typeof marker !== 'string' && typeof marker !== 'number')
      throw badOption('missing', marker, 'texts or numbers');
  }
  checkEncoding(options.encoding);
  new TimeReader(options);
}

/**
 * Delimited text: CSV, TSV and their kin, plain or gzipped. Separator, decimal mark, header and column types are
 * found from the files, so options are for what a file cannot tell.
 * @example readFrame('air.csv', { inputFormat: csv({ missing: [-200], timeZone: 'Europe/Rome' }) })
 */
export function csv(options: CsvOptions = {}): Format<CsvOptions> {
  checkCsvOptions(options);
  return { name: 'csv', options: structuredClone(options) };
}
