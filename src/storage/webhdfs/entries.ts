import { setTimeout as sleep } from 'node:timers/promises';
import { TsmrError } from '../../common/errors';
import { alreadyExists, insideItself, notAFile, notAFolder, notFound } from '../errors';
import type { DfsStatus } from '../hadoop-file-system';
import { thisOwner, uniqueName } from '../owner';
import { isWithin, joinPath, parentPath, partsOf } from '../paths';
import { call, callFor, type Operation } from './client';

export const HIDDEN_PREFIX = '.tsmr-';
const RECOVERY_POLL_MS = 250;
const RECOVERY_POLLS = 240;

interface RemoteStatus {
  readonly pathSuffix: string;
  readonly type: string;
  readonly length: number;
  readonly modificationTime: number;
  readonly blockSize: number;
  readonly owner: string;
  readonly group: string;
  readonly permission: string;
  readonly replication: number;
}

interface Page {
  readonly partialListing: { FileStatuses: { FileStatus: RemoteStatus[] } };
  readonly remainingEntries: number;
}

function toStatus(path: string, remote: RemoteStatus): DfsStatus {
  const { length: size, modificationTime: modified, blockSize, owner, group, replication } = remote;
  const isFolder = remote.type === 'DIRECTORY';
  const mode = Number.parseInt(remote.permission, 8);
  return { path, isFolder, size, modified, ...(isFolder ? {} : { blockSize }), owner, group, mode, replication };
}

/** A free name in `folder` that jobs skip, and that tells which process made it. */
export function hiddenPath(folder: string): string {
  return joinPath(folder, `${HIDDEN_PREFIX}${thisOwner()}-${uniqueName()}`);
}

/** HDFS would refuse the name only at the final rename, when all the data has been sent. */
export function checkNewPath(path: string): void {
  if (partsOf(path).path.includes(':')) {
    throw new TsmrError('BAD_ARGUMENT', `HDFS allows no colon in a name, as in ${path}. Choose another name.`);
  }
}

export async function statusOf(path: string): Promise<DfsStatus | null> {
  try {
    return toStatus(path, await callFor('FileStatus', { method: 'GET', op: 'GETFILESTATUS', path }));
  } catch (error) {
    // Below a file there is nothing either.
    if ((error as TsmrError).code === 'NOT_FOUND' || /is not a directory/.test((error as Error).message)) return null;
    throw error;
  }
}

export async function existing(path: string): Promise<DfsStatus> {
  const status = await statusOf(path);
  if (!status) throw notFound(path);
  return status;
}

export async function existingFile(path: string): Promise<DfsStatus> {
  const status = await existing(path);
  if (status.isFolder) throw notAFile(path);
  return status;
}

export async function listFolder(path: string): Promise<DfsStatus[]> {
  const entries: DfsStatus[] = [];
  // The manual writes `startAfter`, which Hadoop 3.5.0 ignores. Its own client uses lower case.
  for (let startafter: string | undefined, remaining = 1; remaining > 0;) {
    const page = await callFor<Page>('DirectoryListing', {
      method: 'GET',
      op: 'LISTSTATUS_BATCH',
      path,
      parameters: { startafter },
    });
    const found = page.partialListing.FileStatuses.FileStatus;
    if (found[0]?.pathSuffix === '') throw notAFolder(path);
    remaining = page.remainingEntries;
    if (remaining > 0 && found.at(-1)?.pathSuffix === startafter) {
      throw new TsmrError('STORAGE', `The server lists the same part of ${path} again and again. Check any proxy.`);
    }
    for (const remote of found) entries.push(toStatus(joinPath(path, remote.pathSuffix), remote));
    startafter = found.at(-1)?.pathSuffix;
  }
  // HDFS sorts by UTF-8 bytes, and the other file systems by UTF-16 units.
  return entries.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Some operations report their failure as `false`, with a status of 200. */
export async function change(operation: Operation): Promise<void> {
  const isDone = await callFor('boolean', operation, true);
  if (!isDone) throw new TsmrError('STORAGE', `HDFS refused ${operation.op} of ${operation.path}.`);
}

export async function makeFolder(path: string, permission?: string): Promise<void> {
  await change({ method: 'PUT', op: 'MKDIRS', path, parameters: { permission } }).catch((error: TsmrError) => {
    throw error.code === 'ALREADY_EXISTS' ? notAFolder(path) : error;
  });
}

export async function remove(path: string, recursive = true): Promise<void> {
  await call({ method: 'DELETE', op: 'DELETE', path, parameters: { recursive } });
}

/** With `renameoptions`, HDFS never moves the source into a folder that is at `to`, and explains a refusal. */
export async function move(from: string, to: string, overwrite: boolean): Promise<void> {
  const parameters = { destination: partsOf(to).path, renameoptions: overwrite ? 'OVERWRITE' : 'NONE' };
  await change({ method: 'PUT', op: 'RENAME', path: from, parameters }).catch((error: TsmrError) => {
    throw error.code === 'ALREADY_EXISTS' ? alreadyExists(to) : error;
  });
}

export async function rename(from: string, to: string, overwrite: boolean): Promise<void> {
  if (partsOf(from).origin !== partsOf(to).origin) {
    throw new TsmrError('BAD_ARGUMENT', `Cannot rename ${from} to ${to}, which is on another file system.`);
  }
  const [source, target] = await Promise.all([existing(from), statusOf(to)]);
  if (target && !overwrite) throw alreadyExists(to);
  if (from === to) return;
  if (isWithin(to, from) || isWithin(from, to)) throw insideItself(from, to);
  if (!target) await makeFolder(parentPath(to));
  if (!target || !(source.isFolder || target.isFolder)) return move(from, to, overwrite);

  // HDFS cannot replace a folder in one step. No sweep takes this name, so a crash in between loses nothing.
  const aside = joinPath(parentPath(to), `.replaced-${uniqueName()}`);
  await move(to, aside, false);
  await move(from, to, false).catch(async (error) => {
    await move(aside, to, false);
    throw error;
  });
  await remove(aside);
}

export async function truncate(path: string, size: number): Promise<void> {
  const operation: Operation = { method: 'POST', op: 'TRUNCATE', path, parameters: { newlength: size } };
  if (await callFor<boolean>('boolean', operation)) return;
  // A cut inside a block is finished by the DataNodes. Until then the file counts as open.
  for (let poll = 0; poll < RECOVERY_POLLS; poll++) {
    await sleep(RECOVERY_POLL_MS);
    const blocks = await callFor<{ isUnderConstruction: boolean }>('LocatedBlocks', {
      method: 'GET',
      op: 'GET_BLOCK_LOCATIONS',
      path,
    });
    if (!blocks.isUnderConstruction) return;
  }
  throw new TsmrError('STORAGE', `HDFS has not finished truncating ${path}. Check that its DataNodes are running.`);
}
