import { fileOperations } from '../../storage/dfs/dfs';
import type { Shell, ShellCommand } from './shell';

/** `step` gives the line to print. */
function onFolder(step: (folder: string, names: string[], shell: Shell) => Promise<string>): ShellCommand['run'] {
  return async (shell, [folder, ...names]) => shell.print(await step(await shell.resolve(folder), names, shell));
}

function allowing(allowed: boolean, verb: string): ShellCommand['run'] {
  return onFolder(async (folder, _, shell) => {
    await fileOperations.allowSnapshot(folder, allowed);
    return `${verb} snapshot on ${shell.show(folder)} succeeded`;
  });
}

export const snapshotCommands: Record<string, ShellCommand> = {
  createSnapshot: {
    usage: '<dir> [<name>]',
    summary: 'Keep a folder as it is, at <dir>/.snapshot/<name>',
    count: [1, 2],
    run: onFolder(
      async (folder, [name], shell) =>
        `Created snapshot ${shell.show(await fileOperations.createSnapshot(folder, name))}`,
    ),
  },
  renameSnapshot: {
    usage: '<dir> <old name> <new name>',
    summary: 'Rename a snapshot',
    count: [3, 3],
    run: onFolder(async (folder, [from, to]) => {
      await fileOperations.renameSnapshot(folder, from, to);
      return `Renamed snapshot ${from} to ${to} under ${folder}`;
    }),
  },
  deleteSnapshot: {
    usage: '<dir> <name>',
    summary: 'Delete a snapshot',
    count: [2, 2],
    run: onFolder(async (folder, [name]) => {
      await fileOperations.deleteSnapshot(folder, name);
      return `Deleted snapshot ${name} under ${folder}`;
    }),
  },
  allowSnapshot: {
    usage: '<dir>',
    summary: 'Allow snapshots of a folder',
    count: [1, 1],
    run: allowing(true, 'Allowing'),
  },
  disallowSnapshot: {
    usage: '<dir>',
    summary: 'Refuse snapshots of a folder',
    count: [1, 1],
    run: allowing(false, 'Disallowing'),
  },
};
