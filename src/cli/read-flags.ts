import { type Command, InvalidArgumentError, Option } from 'commander';
import { type CsvColumnType, type CsvOptions, csv } from '../formats/csv/options';
import type { Format } from '../formats/format';
import { type JsonlOptions, jsonl } from '../formats/jsonl/options';
import { native } from '../formats/native/options';
import { parquet } from '../formats/parquet/options';
import { type TextOptions, text } from '../formats/text/options';
import { sectionsOf } from '../mapreduce/input';
import { parseList, parseNumber } from './flag-values';

const FORMATS = { csv, jsonl, text, parquet, native };

export interface ReadFlags extends CsvOptions, JsonlOptions, TextOptions {
  readonly format?: keyof typeof FORMATS;
}

const CHARACTER_NAMES = new Map(
  Object.entries({ tab: '\t', '\\t': '\t', space: ' ', comma: ',', semicolon: ';', pipe: '|' }),
);

function parseCharacter(name: string): string {
  return CHARACTER_NAMES.get(name) ?? name;
}

/** `id=text,at=time`, or one type for all. */
function parseTypes(list: string, earlier: CsvOptions['types']): CsvOptions['types'] {
  if (!list.includes('=')) return list as CsvColumnType;
  // A name may hold commas, so the list is cut after each type.
  const pairs = [...list.matchAll(/(.+?)=(\w+)(?:,|$)/gy)];
  if (pairs.map(([whole]) => whole).join('') !== list)
    throw new InvalidArgumentError('It must be like id=text,at=time.');
  const types = Object.fromEntries(pairs.map(([, name, type]) => [name.trim(), type as CsvColumnType]));
  return { ...(typeof earlier === 'object' ? earlier : {}), ...types };
}

function flagOptions(): Option[] {
  return [
    new Option('--separator <character>', 'between fields: a character, tab, or space for runs of spaces').argParser(
      parseCharacter,
    ),
    new Option('--decimal <mark>', 'decimal mark: . or ,').argParser(parseCharacter),
    new Option('--quote <character>', 'around fields (default: ")'),
    new Option('--no-quote', 'quotes are plain text'),
    new Option('--header', 'a line holds the column names'),
    new Option('--no-header', 'no line holds the column names'),
    new Option('--names <list>', 'column names, such as unit,cycle,s1').argParser(parseList),
    new Option('--skip-lines <count>', 'lines to pass over at the start of each file').argParser(parseNumber),
    new Option('--missing <list>', 'more markers of a missing value, such as -200,ERR').argParser(parseList),
    new Option('--types <list>', 'column types, such as id=text,at=time').argParser(parseTypes),
    new Option('--encoding <name>', 'such as shift_jis'),
    new Option(
      '--time-format <format>',
      "day-first, month-first, epoch-seconds, or a pattern such as 'DD/MM/YY HH:mm'",
    ),
    new Option('--time-zone <zone>', 'of times that name no offset, such as Europe/Berlin (default: UTC)'),
    new Option('--on-bad-row <action>', 'what to do with a row that does not fit (default: error)').choices([
      'error',
      'skip',
    ]),
    new Option('--pad-short-rows', 'fill rows that have too few fields with missing values'),
    new Option('--explode <fields>', 'JSON Lines: arrays whose items become rows').argParser(parseList),
    new Option('--key-value', 'JSON Lines: each line is a key, a tab and a value'),
    new Option('--pattern <regex>', 'text: named groups that become columns'),
  ];
}

function givenOptions(flags: ReadFlags): Record<string, unknown> {
  const names = flagOptions().map((option) => option.attributeName());
  const given = Object.entries(flags).filter(([name, value]) => names.includes(name) && value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, name === 'quote' && !value ? null : value]));
}

/** The format that a flag belongs to, if only one has it. */
function impliedFormat(names: readonly string[]): ReadFlags['format'] {
  if (names.includes('pattern')) return 'text';
  if (names.includes('explode') || names.includes('keyValue')) return 'jsonl';
  const shared = ['missing', 'types', 'encoding', 'timeFormat', 'timeZone', 'onBadRow'];
  return names.every((name) => shared.includes(name)) ? undefined : 'csv';
}

/** Flags such as `--missing` suit several formats, so the files are asked which they are. */
async function settleFormat(command: Command): Promise<void> {
  const flags = command.opts<ReadFlags>();
  const names = Object.keys(givenOptions(flags));
  const inputs: string[] = [command.processedArgs[0] ?? []].flat();
  if (flags.format || names.length === 0 || impliedFormat(names) || inputs.length === 0) return;
  const [section] = await sectionsOf(inputs, undefined);
  if ('format' in section) command.setOptionValue('format', section.format.name);
}

/** The flags of every command that reads files. */
export function addReadFlags(command: Command): Command {
  const format = new Option('--format <name>', 'the kind of file').choices(Object.keys(FORMATS));
  for (const option of [format, ...flagOptions()]) {
    command.addOption(option.helpGroup('Read options (found from the files unless given):'));
  }
  return command.hook('preAction', settleFormat);
}

/** The job option that the flags stand for. With no flag given, the format is left to be inferred. */
export function readOptions(flags: ReadFlags): { inputFormat?: Format } {
  const options = givenOptions(flags);
  const names = Object.keys(options);
  if (!flags.format && names.length === 0) return {};
  const makeFormat = FORMATS[flags.format ?? impliedFormat(names) ?? 'csv'] as (options: object) => Format;
  return { inputFormat: makeFormat(options) };
}
