import { printable } from '../../common/printable';
import { writeFile } from '../../storage/dfs/bytes';
import { orNothing, resolveDestination, walk } from '../../storage/dfs/entries';
import { modeChange, parseOwner } from '../../storage/dfs/modes';
import { expunge, removeEntry } from '../../storage/dfs/trash';
import { alreadyExists, notAFile, notAFolder, notEmpty, PathError } from '../../storage/errors';
import type { HadoopFileSystem } from '../../storage/hadoop-file-system';
import { resolvePath } from '../../storage/paths';
import { hadoopFileSystemOf } from '../../storage/registry';
import { checkParent } from './copying';
import { parsed, wholeNumber } from './hadoop-line';
import type { EntryStep, Shell, ShellCommand } from './shell';

function creating(
  step: (shell: Shell, path: string, fileSystem: HadoopFileSystem) => Promise<void>,
): ShellCommand['run'] {
  return async (shell, args) => {
    for (const text of args) {
      await shell.attempt(async () => {
        const path = shell.remember(text, await resolveDestination(text));
        await step(shell, path, hadoopFileSystemOf(path));
      });
    }
  };
}

const makeFolders = creating(async (shell, path, fileSystem) => {
  if (!shell.has('-p')) {
    const existing = await fileSystem.status(path);
    if (existing) throw existing.isFolder ? alreadyExists(path) : notAFolder(path);
    await checkParent(path);
  }
  await fileSystem.makeFolder(path);
});

const touch = creating(async (shell, path, fileSystem) => {
  const existing = await fileSystem.status(path);
  if (existing?.isFolder) throw notAFile(path);
  if (existing?.size) throw new PathError('BAD_ARGUMENT', `${path} is not empty.`, path, 'Not a zero-length file');
  await checkParent(path);
  await (existing ? fileSystem.setModified(path, Date.now()) : writeFile(path, [], shell.settings.layout));
});

async function remove(shell: Shell, args: string[]): Promise<void> {
  const options = {
    recursive: shell.has('-r', '-R'),
    skipTrash: shell.has('-skipTrash') || shell.settings.trashMinutes === 0,
  };
  for (const text of args) {
    await shell.attempt(async () => {
      await shell.eachOf(await (shell.has('-f') ? orNothing(shell.match(text)) : shell.match(text)), async (entry) => {
        const place = await removeEntry(entry, options);
        if (place) process.stderr.write(`${printable(`Moved: '${entry.path}' to trash at: ${place}`)}\n`);
        else shell.print(`Deleted ${shell.show(entry.path)}`);
      });
    });
  }
}

function removeFolders(shell: Shell, args: string[]): Promise<void> {
  return shell.each(args, async ({ path, isFolder }, fileSystem) => {
    if (!isFolder) throw notAFolder(path);
    if ((await fileSystem.list(path)).length === 0) await fileSystem.removeEmptyFolder(path);
    else if (!shell.has('--ignore-fail-on-non-empty')) throw notEmpty(path);
  });
}

function truncate(shell: Shell, [length, ...args]: string[]): Promise<void> {
  const size = wholeNumber('length', length, 0);
  return shell.each(args, async ({ path }, fileSystem) => {
    await fileSystem.truncate(path, size);
    shell.print(`Truncated ${shell.show(path)} to length: ${size}`);
  });
}

function eachBelow(shell: Shell, args: string[], recursive: boolean, step: EntryStep): Promise<void> {
  return shell.each(args, async (top) => shell.eachOf(recursive ? await walk(top) : [top], step));
}

function setReplication(shell: Shell, [text, ...args]: string[]): Promise<void> {
  const replication = wholeNumber('replication', text, 1);
  return eachBelow(shell, args, true, async ({ path, isFolder }, fileSystem) => {
    if (isFolder) return;
    await fileSystem.setReplication(path, replication);
    shell.print(`Replication ${replication} set: ${shell.show(path)}`);
  });
}

function changeMode(shell: Shell, [mode, ...args]: string[]): Promise<void> {
  const modeOf = parsed(() => modeChange(mode));
  return eachBelow(shell, args, shell.has('-R'), (entry, fileSystem) => fileSystem.setMode(entry.path, modeOf(entry)));
}

function changeOwner(shell: Shell, [text, ...args]: string[]): Promise<void> {
  const names = parsed(() => parseOwner(text));
  return eachBelow(shell, args, shell.has('-R'), ({ path }, fileSystem) => fileSystem.setOwner(path, names));
}

export const changingCommands: Record<string, ShellCommand> = {
  mkdir: { usage: '[-p] <path> ...', summary: 'Make folders', count: [1], run: makeFolders },
  touchz: { usage: '<path> ...', summary: 'Make empty files', count: [1], run: touch },
  rm: {
    usage: '[-f] [-r|-R] [-skipTrash] <src> ...',
    summary: 'Move to the trash, or delete',
    count: [1],
    run: remove,
  },
  rmdir: {
    usage: '[--ignore-fail-on-non-empty] <dir> ...',
    summary: 'Remove empty folders',
    count: [1],
    run: removeFolders,
  },
  expunge: {
    usage: '[-immediate]',
    summary: 'Empty the trash',
    count: [0, 0],
    run: (shell) => expunge(resolvePath('hdfs:///'), shell.has('-immediate') ? 0 : shell.settings.trashMinutes),
  },
  truncate: { usage: '[-w] <length> <path> ...', summary: 'Cut files down to a length', count: [2], run: truncate },
  setrep: {
    usage: '[-R] [-w] <rep> <path> ...',
    summary: 'Set the number of replicas',
    count: [2],
    run: setReplication,
  },
  chmod: { usage: '[-R] <mode> <path> ...', summary: 'Set modes, such as 640 or g+w', count: [2], run: changeMode },
  chown: { usage: '[-R] <owner[:group]> <path> ...', summary: 'Set owners', count: [2], run: changeOwner },
  chgrp: {
    usage: '[-R] <group> <path> ...',
    summary: 'Set groups',
    count: [2],
    run: (shell, [group, ...args]) => changeOwner(shell, [`:${group}`, ...args]),
  },
};
