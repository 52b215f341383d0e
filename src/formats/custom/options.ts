import { badOption, checkInteger, checkOptionNames } from '../../common/options';
import type { Cell } from '../../frame/column';
import type { Format } from '../format';
import { checkEncoding } from '../source/encoding';

export interface CustomTextOptions {
  readonly mode?: 'text';
  /** By default, UTF-8 or else Windows-1252. */
  readonly encoding?: string;
}

export interface CustomBinaryOptions {
  readonly mode: 'binary';
  /** The bytes in each record, which lets a file be split. Without it, `parse` gets each file whole. */
  readonly recordSize?: number;
}

/** @internal */
export interface CustomInput extends Omit<CustomTextOptions, 'mode'>, Omit<CustomBinaryOptions, 'mode'> {
  readonly mode?: 'text' | 'binary';
  parse(chunk: string[] | Buffer, path: string): unknown;
}

/** @internal */
export interface CustomOutput {
  readonly extension: string;
  readonly gzip?: boolean;
  format(keys: Cell, values: Cell): unknown;
}

/**
 * An input format of your own. `parse` gets a chunk of whole lines and the file's path, and returns what a map would:
 * a `keyval`, values without keys, or `null`. It may be async, and it travels to the tasks as a map does.
 */
export function makeInputFormat(parse: (lines: string[], path: string) => unknown, options?: CustomTextOptions): Format;
/** A binary input format of your own. `parse` gets whole records of `recordSize` bytes, or else a whole file. */
export function makeInputFormat(parse: (bytes: Buffer, path: string) => unknown, options: CustomBinaryOptions): Format;
export function makeInputFormat(parse: unknown, options: CustomTextOptions | CustomBinaryOptions = {}): Format {
  if (typeof parse !== 'function') throw badOption('parse', parse, 'a function');
  const { mode = 'text', encoding, recordSize } = options as CustomInput;
  if (mode !== 'text' && mode !== 'binary') throw badOption('mode', mode, "'text' or 'binary'");
  checkOptionNames(`makeInputFormat in ${mode} mode`, options, ['mode', mode === 'text' ? 'encoding' : 'recordSize']);
  checkEncoding(encoding);
  checkInteger('recordSize', recordSize, 1, 2 ** 30);
  return { name: 'custom input', options: { ...options, parse } };
}

/**
 * An output format of your own. `format` gets a batch's keys and values, as a map does, and returns an array of
 * lines, or a string or bytes to write as they are. `extension`, such as `'.xml'`, ends the names of the part files.
 */
export function makeOutputFormat(
  format: (keys: Cell, values: Cell) => unknown,
  options: { readonly extension?: string } = {},
): Format {
  if (typeof format !== 'function') throw badOption('format', format, 'a function');
  checkOptionNames('makeOutputFormat', options, ['extension']);
  const { extension = '' } = options;
  if (!/^(\.\w+)*$/.test(extension)) throw badOption('extension', extension, "a dot and letters, such as '.xml'");
  return { name: 'custom output', options: { extension, format } };
}
