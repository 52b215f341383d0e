import { TsmrError } from '../../common/errors';
import { DAY_MS, MINUTE_MS } from '../../common/units';
import { notAFile } from '../errors';
import type { DfsStatus, HadoopFileSystem } from '../hadoop-file-system';
import { baseName, isWithin, joinPath, partsOf } from '../paths';
import { hadoopFileSystemOf } from '../registry';
import { ROOT, TEMPORARY } from '../simulated/roots';
import { orNothing } from './entries';

const CHECKPOINT = /^(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(?:-\d+)?$/;

export interface RemoveOptions {
  /** Needed for a folder. */
  readonly recursive?: boolean;
  /** Delete at once, and for good. */
  readonly skipTrash?: boolean;
}

async function trashOf(fileSystem: HadoopFileSystem): Promise<string> {
  return joinPath(await fileSystem.homeFolder(), '.Trash');
}

/** The same place below the trash, with the time added to any name that is taken by something else. */
async function freePlace(fileSystem: HadoopFileSystem, trash: string, path: string): Promise<string> {
  const names = ['Current', ...partsOf(path).path.split('/').filter(Boolean)];
  let place = trash;
  for (const [index, name] of names.entries()) {
    const folder = place;
    place = joinPath(folder, name);
    for (let stamp = Date.now(); ; stamp++) {
      const taken = await fileSystem.status(place);
      if (!taken || (taken.isFolder && index < names.length - 1)) break;
      place = joinPath(folder, name.slice(0, 80) + stamp);
    }
  }
  return place;
}

/** Returns where the entry lies in the trash, or `null` if it was deleted. */
export async function removeEntry({ path, isFolder }: DfsStatus, options: RemoveOptions): Promise<string | null> {
  if (isFolder && !options.recursive) throw notAFile(path, 'Set `recursive` to remove it with all that it holds.');
  const fileSystem = hadoopFileSystemOf(path);
  const trash = options.skipTrash || isWithin(path, TEMPORARY) ? null : await trashOf(fileSystem);
  if (trash === null || isWithin(path, trash)) {
    await fileSystem.remove(path);
    return null;
  }
  if (isWithin(trash, path)) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `Cannot move ${path} to the trash, which lies in it. Use skipTrash to delete it.`,
    );
  }
  if (isFolder && (await orNothing(fileSystem.list(joinPath(path, '.snapshot'))).catch(() => [])).length > 0) {
    throw new TsmrError('BAD_ARGUMENT', `Cannot remove ${path}: it has snapshots. Delete them first.`);
  }
  if (!(await fileSystem.status(trash))) {
    await fileSystem.makeFolder(trash);
    await fileSystem.setMode(trash, 0o700);
  }
  const place = await freePlace(fileSystem, trash, path);
  await fileSystem.rename(path, place);
  return place;
}

/** `yyyy-MM-ddTHH:mm:ss.SSS` on the local clock. */
export function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, -1);
}

function checkpointTime(name: string): number {
  return CHECKPOINT.test(name) ? Date.parse(name.replace(CHECKPOINT, '20$1-$2-$3T$4:$5:$6')) : Number.NaN;
}

/**
 * Dates what is in the trash, as Hadoop does, and deletes what was dated `minutes` ago or more. By default that is
 * everything in the simulation, and what is a day old on a real cluster.
 */
export async function expunge(root: string, minutes?: number): Promise<void> {
  const retention = minutes === undefined ? (root === ROOT ? 0 : DAY_MS) : minutes * MINUTE_MS;
  const fileSystem = hadoopFileSystemOf(root);
  const trash = await trashOf(fileSystem);
  for (const { path } of await orNothing(fileSystem.list(trash))) {
    if (retention === 0 || checkpointTime(baseName(path)) <= Date.now() - retention) await fileSystem.remove(path);
  }
  const current = joinPath(trash, 'Current');
  if (!(await fileSystem.status(current))) return;
  const dated = joinPath(trash, localTime(Date.now()).replace(/\D/g, '').slice(2, 14));
  await fileSystem.rename(current, (await fileSystem.status(dated)) ? `${dated}-${Date.now()}` : dated);
}
