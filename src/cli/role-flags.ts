import { type Command, Option } from 'commander';
import type { RoleOptions } from '../signals/roles/roles';
import type { SentinelOptions } from '../signals/sentinels/sentinels';
import { parseList } from './flag-values';

export interface RoleFlags {
  readonly by?: string[];
  readonly pool?: boolean;
  /** `false` after `--no-time`. */
  readonly time?: string[] | false;
  readonly columns?: string[];
  readonly exclude?: string[];
  readonly sentinels: boolean;
}

/** Like `parseList`, but a name in double quotes may hold commas. */
function parseNames(text: string, earlier: readonly string[] | false = []): string[] {
  const quoted = /^"(.*)"$/s.exec(text);
  return quoted ? [...(earlier || []), quoted[1]] : parseList(text, earlier || []);
}

/** The flags that say which columns are what, for the commands that analyse signals. */
export function addRoleFlags(command: Command): Command {
  const options = [
    new Option('--by <names>', "the columns that tell devices apart, or 'file' (default: an evident one)").argParser(
      parseNames,
    ),
    new Option('--pool', 'take all rows as one device').conflicts('by'),
    new Option('--time <names>', 'the time column, or a date and a time of day').argParser(parseNames),
    new Option('--no-time', 'take the rows in their order'),
    new Option('--columns <names>', `the signals, such as a,b or '"a name, with commas"' (default: all)`).argParser(
      parseNames,
    ),
    new Option('--exclude <names>', 'columns that are not signals').argParser(parseNames),
    new Option('--no-sentinels', 'keep a repeated far value, such as -9999, as a reading'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Column options:'));
  return command;
}

export function roleOptions({ by, pool, time, columns, exclude, sentinels }: RoleFlags): RoleOptions & SentinelOptions {
  return {
    by: pool ? null : by?.length === 1 ? by[0] : by,
    time: time === false ? null : time,
    columns,
    exclude,
    sentinels,
  };
}
