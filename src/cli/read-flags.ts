import { type Command, InvalidArgumentError, Option } from 'commander';
import { type CsvColumnType, type CsvOptions, csv } from '../formats/csv/options';
import type { Format } from '../formats/format';
import { parseList, parseNumber } from './flag-values';

export interface ReadFlags extends CsvOptions {
  readonly format?: string;
}

const CHARACTER_NAMES = new Map(
  Object.entries({ tab: '\t', '\\t': '\t', space: ' ', comma: ',', semicolon: ';', pipe: '|' }),
);

function parseCharacter(text: string): string {
  return CHARACTER_NAMES.get(text) ?? text;
}

/** `id=text,at=time`, or one type for all. */
function parseTypes(text: string, earlier: CsvOptions['types']): CsvOptions['types'] {
  if (!text.includes('=')) return text as CsvColumnType;
  // A name may hold commas, so the list is cut after each type.
  const pairs = [...text.matchAll(/(.+?)=(\w+)(?:,|$)/gy)];
  if (pairs.map(([whole]) => whole).join('') !== text)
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
  ];
}

/** The flags of every command that reads files. */
export function addReadFlags(command: Command): Command {
  for (const option of flagOptions())
    command.addOption(option.helpGroup('Read options (found from the files unless given):'));
  return command;
}

/** The job option that the flags stand for. With no flag given, the format is left to be inferred. */
export function readOptions(flags: ReadFlags): { inputFormat?: Format } {
  const names = flagOptions().map((option) => option.attributeName());
  const given = Object.entries(flags).filter(([name, value]) => names.includes(name) && value !== undefined);
  const options = Object.fromEntries(given.map(([name, value]) => [name, name === 'quote' && !value ? null : value]));
  return given.length === 0 ? {} : { inputFormat: csv(options) };
}
