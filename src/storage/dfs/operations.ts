import { constants } from 'node:buffer';
import { TsmrError } from '../../common/errors';
import { badOption, checkInteger } from '../../common/options';
import { nameMatcher } from '../glob';
import type { DfsStatus, HadoopFileSystem } from '../hadoop-file-system';
import { baseName, joinPath, resolveLocal, resolvePath } from '../paths';
import { hadoopFileSystemOf, inHdfs } from '../registry';
import { ROOT } from '../simulated/roots';
import { type Chunks, chunksOf, gather, joinedChunks, unzippedChunksOf, writeFile } from './bytes';
import { appendFile, mergedChunks, moveEntry } from './copy';
import type { DfsEntry, FileOperations } from './dfs';
import {
  contents,
  type DfsPath,
  inTurn,
  matchAnywhere,
  matchOne,
  matchStored,
  orNothing,
  resolveDestination,
  resolveDfsPath,
  walk,
} from './entries';
import { modeChange, parseOwner } from './modes';
import { addNode, listNodes, report, setNodeRunning } from './simulation';
import { checkSwitches, copyAll, planTransfer } from './transfer';
import { expunge, localTime, removeEntry } from './trash';

const LAYOUT = ['overwrite', 'replication', 'blockSize'];

function entryOf(status: DfsStatus): DfsEntry {
  const { path, isFolder, size, modified, owner, group, mode, replication, blockSize = 0 } = status;
  const octal = mode.toString(8).padStart(3, '0');
  return { path, isFolder, size, modified: new Date(modified), owner, group, mode: octal, replication, blockSize };
}

function bytesOf(data: string | Uint8Array): Chunks {
  if (data instanceof Uint8Array) return [data];
  if (typeof data === 'string') return [Buffer.from(data)];
  throw badOption('data', data, 'a string or a Uint8Array (`toDfs` stores frames and pairs)');
}

async function* withinLimit(path: DfsPath, chunks: Chunks, limit: number): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of chunks) {
    total += chunk.length;
    if (total > limit)
      throw new TsmrError('LIMIT', `${path} is too large to hold. Use \`dfs.get\`, or run a job on it.`);
    yield chunk;
  }
}

async function load(path: DfsPath, read: typeof chunksOf, limit: number): Promise<Buffer> {
  return gather(withinLimit(path, joinedChunks(await matchStored(path), read), limit));
}

async function change(
  path: DfsPath,
  recursive: boolean | undefined,
  apply: (fileSystem: HadoopFileSystem, entry: DfsStatus) => Promise<unknown> | null,
): Promise<void> {
  const matches = await matchStored(path);
  for (const entry of recursive ? await inTurn(matches, walk) : matches)
    await apply(hadoopFileSystemOf(entry.path), entry);
}

async function onOne<Result>(
  userPath: DfsPath,
  apply: (fileSystem: HadoopFileSystem, path: string) => Promise<Result>,
): Promise<Result> {
  const { path } = await matchOne(userPath);
  return apply(hadoopFileSystemOf(path), path);
}

function defaultSnapshotName(): string {
  return `s${localTime(Date.now()).replace(/[-:]/g, '').replace('T', '-')}`;
}

/** Documented in their interface. */
export const operations: FileOperations = {
  async ls(path = '/', options = {}) {
    checkSwitches('ls', options, ['recursive']);
    const entries = await inTurn(await matchStored(path), contents);
    return (options.recursive ? await inTurn(entries, walk) : entries).map(entryOf);
  },
  async find(path, name = '*') {
    const matches = nameMatcher(name);
    const entries = await inTurn(await matchStored(path), walk);
    return entries.filter((entry) => matches(baseName(entry.path))).map(entryOf);
  },
  stat: async (path) => entryOf(await matchOne(path)),
  exists: async (path) => (await orNothing(matchStored(path))).length > 0,
  async du(path = '/') {
    const total = { folders: 0, files: 0, bytes: 0, bytesWithReplicas: 0 };
    await change(path, false, async (fileSystem, entry) => {
      const summary = await fileSystem.summary(entry.path);
      for (const name of Object.keys(total) as (keyof typeof total)[]) total[name] += summary[name];
    });
    return total;
  },
  df: async () => hadoopFileSystemOf(resolvePath(ROOT)).capacity(),
  checksum: (path) => onOne(path, (fileSystem, file) => fileSystem.checksum(file)),

  read: (path) => load(path, chunksOf, 2 ** 31),
  cat: async (path) => String(await load(path, unzippedChunksOf, constants.MAX_STRING_LENGTH)),
  async write(path, data, options = {}) {
    checkSwitches('write', options, LAYOUT);
    await writeFile(inHdfs(await resolveDestination(path)), bytesOf(data), options);
  },
  append: async (path, data) => appendFile(await resolveDestination(path), bytesOf(data)),
  async truncate(path, size) {
    checkInteger('size', size ?? Number.NaN, 0);
    await change(path, false, (fileSystem, entry) => fileSystem.truncate(entry.path, size));
  },

  async put(local, to, options = {}) {
    checkSwitches('put', options, [...LAYOUT, 'preserve']);
    return copyAll(await planTransfer(resolveLocal(local), await resolveDestination(to), to), options);
  },
  async get(from, local, options = {}) {
    checkSwitches('get', options, ['overwrite', 'preserve']);
    return copyAll(await planTransfer(await resolveDfsPath(from), resolveLocal(local), local), options);
  },
  async getmerge(from, local, options = {}) {
    checkSwitches('getmerge', options, ['overwrite', 'newline']);
    await writeFile(
      resolveLocal(local),
      mergedChunks(await matchAnywhere(await resolveDfsPath(from)), options),
      options,
    );
  },
  async cp(from, to, options = {}) {
    checkSwitches('cp', options, [...LAYOUT, 'preserve']);
    return copyAll(await planTransfer(await resolveDfsPath(from), await resolveDestination(to), to), options);
  },
  async mv(from, to, options = {}) {
    checkSwitches('mv', options, ['overwrite']);
    const plan = await planTransfer(await resolveDfsPath(from), await resolveDestination(to), to);
    for (const [source, target] of plan) await moveEntry(source, target, options.overwrite);
    return [...plan.values()];
  },
  async mkdir(path) {
    const folder = await resolveDfsPath(path);
    await hadoopFileSystemOf(folder).makeFolder(folder);
  },
  async rm(path, options = {}) {
    checkSwitches('rm', options, ['recursive', 'skipTrash', 'force']);
    for (const entry of await (options.force ? orNothing(matchStored(path)) : matchStored(path)))
      await removeEntry(entry, options);
  },
  rmdir: (path) => change(path, false, (fileSystem, entry) => fileSystem.removeEmptyFolder(entry.path)),
  async expunge(options = {}) {
    checkSwitches('expunge', options, ['immediate']);
    await expunge(resolvePath(ROOT), options.immediate ? 0 : undefined);
  },

  async setrep(path, replication) {
    checkSwitches('setrep', { replication: replication ?? Number.NaN }, ['replication']);
    await change(path, true, (fileSystem, entry) =>
      entry.isFolder ? null : fileSystem.setReplication(entry.path, replication),
    );
  },
  async chmod(path, mode, options = {}) {
    checkSwitches('chmod', options, ['recursive']);
    const modeOf = modeChange(mode);
    await change(path, options.recursive, (fileSystem, entry) => fileSystem.setMode(entry.path, modeOf(entry)));
  },
  async chown(path, owner, options = {}) {
    checkSwitches('chown', options, ['recursive']);
    const names = parseOwner(owner);
    await change(path, options.recursive, (fileSystem, entry) => fileSystem.setOwner(entry.path, names));
  },

  allowSnapshot: (folder, allowed = true) =>
    onOne(folder, (fileSystem, path) => fileSystem.allowSnapshots(path, allowed)),
  createSnapshot: (folder, name = defaultSnapshotName()) =>
    onOne(folder, async (fileSystem, path) => {
      await fileSystem.createSnapshot(path, name);
      return joinPath(path, '.snapshot', name);
    }),
  renameSnapshot: (folder, from, to) => onOne(folder, (fileSystem, path) => fileSystem.renameSnapshot(path, from, to)),
  deleteSnapshot: (folder, name) => onOne(folder, (fileSystem, path) => fileSystem.deleteSnapshot(path, name)),

  report: (path = '/') => report(path, false, false),
  async fsck(path = '/', options = {}) {
    checkSwitches('fsck', options, ['repair']);
    return report(path, true, options.repair ?? false);
  },
  listNodes,
  stopNode: (id) => setNodeRunning(id, false),
  startNode: (id) => setNodeRunning(id, true),
  addNode,
};
