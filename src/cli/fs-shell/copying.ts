import { joinedChunks, writeFile } from '../../storage/dfs/bytes';
import { appendFile, copyEntry, mergedChunks, moveEntry, overlapping, pathInside } from '../../storage/dfs/copy';
import { inTurn, matchAnywhere, orNothing, resolveDestination } from '../../storage/dfs/entries';
import { notAFolder, notFound, PathError } from '../../storage/errors';
import type { FileStatus } from '../../storage/file-system';
import { localDisk } from '../../storage/local/local-disk';
import { baseName, parentPath } from '../../storage/paths';
import { fileSystemOf } from '../../storage/registry';
import type { Shell, ShellCommand } from './shell';

type Side = 'local' | 'stored';
type Transfer = (shell: Shell, source: FileStatus, target: string) => Promise<void>;

async function resolve(shell: Shell, side: Side, text: string): Promise<string> {
  return side === 'local' ? shell.resolveLocal(text) : shell.resolve(text);
}

/** The shell, unlike the library, makes no missing parents, just as Hadoop's does not. */
export async function checkParent(path: string): Promise<void> {
  const parent = await fileSystemOf(path).status(parentPath(path));
  if (!parent) throw notFound(path);
  if (!parent.isFolder) throw notAFolder(parent.path);
}

async function destination(shell: Shell, side: Side, text: string): Promise<{ path: string; existing?: FileStatus }> {
  const path = side === 'local' ? shell.resolveLocal(text) : shell.remember(text, await resolveDestination(text));
  const [existing, another] = await orNothing(matchAnywhere(path));
  if (another) throw new PathError('BAD_ARGUMENT', `${path} matches several entries.`, path, 'Too many matches');
  if (!existing && text.endsWith('/')) throw notFound(path);
  if (!existing) await checkParent(path);
  return { path: existing?.path ?? path, existing };
}

function transferring(from: Side, to: Side, transfer: Transfer): ShellCommand['run'] {
  return async (shell, args) => {
    const { path, existing } = await destination(shell, to, args.length > 1 ? (args.pop() as string) : '.');
    const matches: FileStatus[][] = [];
    for (const text of args)
      await shell.attempt(async () => matches.push(await matchAnywhere(await resolve(shell, from, text))));
    const sources = matches.flat();
    if (sources.length > 1 && !existing?.isFolder) throw existing ? notAFolder(path) : notFound(path);
    const step = (source: FileStatus): Promise<void> =>
      shell.attempt(() => transfer(shell, source, existing?.isFolder ? pathInside(path, source) : path));
    // Sources of one name must keep their order, since it decides which of them stays.
    if (new Set(sources.map((source) => baseName(source.path))).size === sources.length)
      await overlapping(sources, step);
    else for (const source of sources) await step(source);
  };
}

const copy: Transfer = (shell, source, target) =>
  copyEntry(source, target, { ...shell.settings.layout, overwrite: shell.has('-f'), preserve: shell.has('-p') });

const copyAndRemove: Transfer = async (shell, source, target) => {
  await copy(shell, source, target);
  await localDisk.remove(source.path);
};

async function putFiles(shell: Shell, args: string[]): Promise<void> {
  if (args.length !== 2 || args[0] !== '-') return transferring('local', 'stored', copy)(shell, args);
  const { path } = await destination(shell, 'stored', args[1]);
  return writeFile(path, process.stdin, { ...shell.settings.layout, overwrite: shell.has('-f') });
}

async function appendToFile(shell: Shell, args: string[]): Promise<void> {
  const target = args.pop() as string;
  const path = shell.remember(target, await resolveDestination(target));
  const chunks =
    args.join() === '-'
      ? process.stdin
      : joinedChunks(await inTurn(args, (text) => matchAnywhere(shell.resolveLocal(text))));
  await appendFile(path, chunks, shell.settings.layout);
}

async function merge(shell: Shell, args: string[]): Promise<void> {
  const path = shell.resolveLocal(args.pop() as string);
  const sources = await inTurn(args, (text) => shell.match(text));
  const chunks = mergedChunks(sources, { newline: shell.has('-nl'), skipEmpty: shell.has('-skip-empty-file') });
  await writeFile(path, chunks, { overwrite: true });
}

const put: ShellCommand = {
  usage: '[-f] [-p] <localsrc> ... <dst>',
  summary: 'Copy in from the local disk, or from standard input for -',
  count: [1],
  run: putFiles,
};

const get: ShellCommand = {
  usage: '[-f] [-p] <src> ... <localdst>',
  summary: 'Copy out to the local disk',
  count: [1],
  run: transferring('stored', 'local', copy),
};

export const copyingCommands: Record<string, ShellCommand> = {
  put,
  copyFromLocal: { ...put, summary: 'The same as -put' },
  moveFromLocal: {
    ...put,
    summary: 'Copy in, then delete the local source',
    run: transferring('local', 'stored', copyAndRemove),
  },
  get,
  copyToLocal: { ...get, summary: 'The same as -get' },
  getmerge: {
    usage: '[-nl] [-skip-empty-file] <src> ... <localdst>',
    summary: 'Join files into one local file',
    count: [2],
    run: merge,
  },
  appendToFile: {
    usage: '<localsrc> ... <dst>',
    summary: 'Append local files, or standard input for -',
    count: [2],
    run: appendToFile,
  },
  cp: { usage: '[-f] [-p] <src> ... <dst>', summary: 'Copy', count: [2], run: transferring('stored', 'stored', copy) },
  mv: {
    usage: '<src> ... <dst>',
    summary: 'Move or rename',
    count: [2],
    run: transferring('stored', 'stored', (_, source, target) => moveEntry(source, target)),
  },
};
