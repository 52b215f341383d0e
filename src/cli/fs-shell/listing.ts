import { contents, orNothing, walk } from '../../storage/dfs/entries';
import { modeText } from '../../storage/dfs/modes';
import { localTime } from '../../storage/dfs/trash';
import { nameMatcher } from '../../storage/glob';
import type { DfsStatus } from '../../storage/hadoop-file-system';
import { baseName } from '../../storage/paths';
import { UsageError } from './hadoop-line';
import type { Shell, ShellCommand } from './shell';

function sorted(shell: Shell, entries: DfsStatus[]): DfsStatus[] {
  if (shell.has('-t')) entries.sort((a, b) => b.modified - a.modified);
  else if (shell.has('-S')) entries.sort((a, b) => b.size - a.size);
  return shell.has('-r') ? entries.reverse() : entries;
}

async function list(shell: Shell, args: string[]): Promise<void> {
  // As in Hadoop, columns widen as the listing goes on.
  const widths = { replication: 3, owner: 0, group: 0, size: 10 };
  const printAll = async (entries: DfsStatus[]): Promise<void> => {
    for (const entry of entries) {
      for (const column of Object.keys(widths) as (keyof typeof widths)[]) {
        widths[column] = Math.max(widths[column], String(entry[column]).length);
      }
    }
    for (const entry of entries) {
      const details = (): string[] => [
        (entry.isFolder ? 'd' : '-') + modeText(entry.mode),
        String(entry.isFolder ? '-' : entry.replication).padStart(widths.replication),
        entry.owner.padEnd(widths.owner),
        entry.group.padEnd(widths.group),
        shell.size(entry.size).padStart(widths.size),
        localTime(entry.modified).slice(0, 16).replace('T', ' '),
      ];
      shell.print([...(shell.has('-C') ? [] : details()), shell.show(entry.path)].join(' '));
      if (entry.isFolder && shell.has('-R') && !shell.has('-d')) {
        await shell.attempt(async () => printAll(sorted(shell, await contents(entry))));
      }
    }
  };
  await shell.each(args.length > 0 ? args : ['.'], async (entry) => {
    if (!entry.isFolder || shell.has('-d')) return printAll([entry]);
    const entries = sorted(shell, await contents(entry));
    if (entries.length > 0 && !shell.has('-R', '-C')) shell.print(`Found ${entries.length} items`);
    return printAll(entries);
  });
}

async function find(shell: Shell, args: string[]): Promise<void> {
  const firstTerm = args.findIndex((arg) => arg.startsWith('-'));
  const terms = firstTerm < 0 ? [] : args.splice(firstTerm);
  // Each step is a test or a print. The first test that fails ends an entry's turn.
  const steps: ((path: string) => boolean | undefined)[] = [];
  const print = (path: string): undefined => void shell.print(shell.show(path));
  let prints = false;
  for (let term = terms.shift(); term !== undefined; term = terms.shift()) {
    if (term === '-name' || term === '-iname') {
      if (!terms[0]) throw new UsageError(`${term} needs a pattern`);
      const matches = nameMatcher(terms.shift() as string, term === '-iname');
      steps.push((path) => matches(baseName(path)));
    } else if (term === '-print' || term === '-print0') {
      prints = true;
      steps.push(term === '-print' ? print : (path) => void process.stdout.write(`${shell.show(path)}\0`));
    } else if (term !== '-a' && term !== '-and') {
      throw new UsageError(`Illegal option ${term}`);
    }
  }
  if (!prints) steps.push(print);
  await shell.each(args.length > 0 ? args : ['.'], async (top) => {
    for (const { path } of await walk(top)) steps.every((step) => step(path) !== false);
  });
}

function statFields(entry: DfsStatus): Record<string, string | number> {
  return {
    a: entry.mode.toString(8),
    A: modeText(entry.mode),
    b: entry.size,
    F: entry.isFolder ? 'directory' : 'regular file',
    g: entry.group,
    n: baseName(entry.path),
    o: entry.blockSize ?? 0,
    r: entry.replication,
    u: entry.owner,
    y: new Date(entry.modified).toISOString().slice(0, 19).replace('T', ' '),
    Y: entry.modified,
  };
}

async function stat(shell: Shell, args: string[]): Promise<void> {
  const format = args[0].includes('%') ? (args.shift() as string) : '%y';
  if (args.length === 0) throw new UsageError('Not enough arguments: expected a path after the format');
  if (/%[xX]/.test(format.replaceAll('%%', '')))
    throw new UsageError('%x and %X are not supported: access times are not kept');
  await shell.each(args, (entry) => {
    const fields = statFields(entry);
    const fill = (cell: string): string => cell.replace(/%(.)/g, (_, letter) => String(fields[letter] ?? letter));
    for (const line of format.split('\n')) shell.print(...line.split('\t').map(fill));
  });
}

const TESTS: Record<string, (entry: DfsStatus) => boolean> = {
  '-d': (entry) => entry.isFolder,
  '-e': () => true,
  '-f': (entry) => !entry.isFolder,
  '-s': (entry) => entry.size > 0,
  '-z': (entry) => entry.size === 0,
};

async function test(shell: Shell, [path]: string[]): Promise<void> {
  const flags = Object.keys(TESTS).filter((flag) => shell.has(flag));
  if (flags.length !== 1) throw new UsageError(flags.length ? 'Only one test flag is allowed' : 'No test flag given');
  const entries = await orNothing(shell.match(path));
  if (entries.length === 0 || !entries.every(TESTS[flags[0]])) process.exitCode = 1;
}

export const listingCommands: Record<string, ShellCommand> = {
  ls: {
    usage: '[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [<path> ...]',
    summary: 'List folders and files',
    count: [0],
    run: list,
  },
  find: {
    usage: '<path> ... {-name <glob> | -iname <glob> | -print | -print0} ...',
    summary: 'Search by name',
    count: [0],
    run: find,
  },
  stat: {
    usage: '[<format>] <path> ...',
    summary: 'Print %n name, %b bytes, %r replicas, %y time and more',
    count: [1],
    run: stat,
  },
  test: {
    usage: '[-d|-e|-f|-s|-z] <path>',
    summary: 'Exit with 0 for a folder, any entry, a file, some bytes or none',
    count: [1, 1],
    run: test,
  },
};
