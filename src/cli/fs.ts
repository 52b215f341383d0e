import type { Command } from 'commander';
import { checkLayout } from '../storage/simulated/options';
import { parseSize } from './flag-values';
import { changingCommands } from './fs-shell/changing';
import { copyingCommands } from './fs-shell/copying';
import {
  BAD_USAGE,
  parsed,
  refuse,
  takeGenericOption,
  takeRawArguments,
  UsageError,
  wholeNumber,
} from './fs-shell/hadoop-line';
import { listingCommands } from './fs-shell/listing';
import { readingCommands } from './fs-shell/reading';
import { Shell, type ShellCommand, type ShellSettings } from './fs-shell/shell';
import { snapshotCommands } from './fs-shell/snapshots';
import { usageCommands } from './fs-shell/usage';
import { printLine } from './output';

const GROUPS = [listingCommands, usageCommands, readingCommands, copyingCommands, changingCommands, snapshotCommands];
const COMMANDS = new Map<string, ShellCommand>(
  GROUPS.flatMap(Object.entries).map(([name, command]) => [`-${name}`, command]),
);
const PROPERTIES = ['dfs.replication', 'dfs.blocksize', 'fs.trash.interval'];

function help(names: readonly string[] = []): string {
  const chosen = [...COMMANDS].filter(
    ([name]) => names.length === 0 || names.includes(name) || names.includes(name.slice(1)),
  );
  return [
    'Usage: tsmr fs [-fs webhdfs://host:port] [-D property=value] ... <command>',
    '',
    ...chosen.flatMap(([name, { usage, summary }]) => [`  ${name} ${usage}`, `      ${summary}`]),
    '',
    `Properties: ${PROPERTIES.join(', ')}`,
  ].join('\n');
}

function takeSettings(args: string[]): ShellSettings {
  const properties = new Map<string, string>();
  while (takeGenericOption(args, properties));
  const unknown = [...properties.keys()].find((name) => !PROPERTIES.includes(name));
  if (unknown) throw new UsageError(`The property ${unknown} is not supported. These are: ${PROPERTIES.join(', ')}`);
  const read = (name: string, parse: (text: string) => number): number | undefined =>
    properties.has(name) ? parsed(() => parse(properties.get(name) as string)) : undefined;
  const layout = {
    replication: read('dfs.replication', (text) => wholeNumber('dfs.replication', text, 1)),
    blockSize: read('dfs.blocksize', parseSize),
  };
  parsed(() => checkLayout(layout));
  return { layout, trashMinutes: read('fs.trash.interval', (text) => wholeNumber('fs.trash.interval', text, 0)) };
}

function takeFlags({ usage, count: [least, most = Infinity] }: ShellCommand, args: string[]): Set<string> {
  const known = [...usage.matchAll(/\[(-[^\]]+)\]/g)].flatMap((match) => match[1].split('|'));
  const flags = new Set<string>();
  // The terms of -find, and a mode such as -w, start with a dash too.
  while (
    /^-./.test(args[0] ?? '') &&
    !usage.includes('{') &&
    !(usage.includes('<mode>') && /^-[rwxXt]/.test(args[0]))
  ) {
    const flag = args.shift() as string;
    if (flag === '--') break;
    if (!known.includes(flag)) throw new UsageError(`Illegal option ${flag}`);
    flags.add(flag);
  }
  if (args.length < least) throw new UsageError(`Not enough arguments: expected ${least} but got ${args.length}`);
  if (args.length > most) throw new UsageError(`Too many arguments: expected ${most} but got ${args.length}`);
  return flags;
}

async function run(args: string[]): Promise<void> {
  let name = 'tsmr fs';
  try {
    const settings = takeSettings(args);
    if (args.length === 0) return refuse(help(), BAD_USAGE);
    name = args.shift() as string;
    if (name === '-help' || name === '-usage') return printLine(help(args));
    const command = COMMANDS.get(name);
    if (!command) throw new UsageError(`Unknown command${COMMANDS.has(`-${name}`) ? `. Did you mean -${name}?` : ''}`);
    const shell = new Shell(name.slice(1), takeFlags(command, args), settings);
    await shell.attempt(() => command.run(shell, args));
    shell.flush();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const usage = COMMANDS.get(name)?.usage;
    const hint = usage ? `Usage: tsmr fs [generic options] ${name} ${usage}` : '`tsmr fs -help` lists the commands.';
    refuse(`${name}: ${error.message}\n${hint}`, BAD_USAGE);
  }
}

export function define(command: Command): void {
  takeRawArguments(command, help, run);
}
