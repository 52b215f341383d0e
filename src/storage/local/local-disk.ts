import * as fs from 'node:fs';
import { dirname, sep } from 'node:path';
import { TsmrError } from '../../common/errors';
import { alreadyExists, diskError, insideItself, notAFile, notAFolder, notFound, onDisk } from '../errors';
import type { FileReader, FileStatus, FileSystem, FileWriter } from '../file-system';
import { isWithin } from '../paths';
import { flushFile, flushFolderSoon, readFully, writeFully } from './disk';
import { forgetStaged, isScratch, nearestFolderAbove, scratchFolder, stagedPath } from './temporary';

function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (['ENOTDIR', 'ELOOP', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw diskError(error, 'read', path);
  }
}

function toStatus(path: string, stats: fs.Stats): FileStatus {
  const isFolder = stats.isDirectory();
  return { path, isFolder, size: isFolder ? 0 : stats.size, modified: Math.floor(stats.mtimeMs) };
}

function isSpecial(stats: fs.Stats): boolean {
  return !stats.isFile() && !stats.isDirectory();
}

function statusOf(path: string): FileStatus | null {
  const stats = statOf(path);
  if (stats && isSpecial(stats)) {
    throw new TsmrError('BAD_ARGUMENT', `${path} is a pipe or a device. Use a file, which tasks can read in parts.`);
  }
  return stats ? toStatus(path, stats) : null;
}

/** Whether a link leads to a folder that the way to the link has passed already. */
function leadsBack(link: string): boolean {
  const target = fs.realpathSync(link);
  for (let above = dirname(link); ; above = dirname(above)) {
    if (fs.realpathSync(above) === target) return true;
    if (above === dirname(above)) return false;
  }
}

function listFolder(folder: string): FileStatus[] {
  if (statOf(folder)?.isFile()) throw notAFolder(folder);
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  const entries = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = prefix + entry.name;
    const stats = statOf(path);
    // A broken link is listed, so that whoever needs it fails and does not leave its data out.
    if (!stats) return { path, isFolder: false, size: 0, modified: 0 };
    if (isSpecial(stats) || (entry.isSymbolicLink() && stats.isDirectory() && leadsBack(path))) return [];
    return toStatus(path, stats);
  });
}

function makeFolders(path: string): void {
  const nearest = statOf(path) ? path : nearestFolderAbove(path);
  if (!statOf(nearest)?.isDirectory()) throw notAFolder(nearest);
  if (nearest !== path) fs.mkdirSync(path, { recursive: true });
}

function discard(path: string): void {
  if (statOf(dirname(path))?.isDirectory()) fs.rmSync(path, { recursive: true, force: true });
  forgetStaged(path);
}

/** The system cannot swap a folder in one step. If the process dies in between, the next one puts the old back. */
function replace(from: string, to: string): void {
  const aside = stagedPath(dirname(to), to);
  fs.renameSync(to, aside);
  try {
    fs.renameSync(from, to);
  } catch (error) {
    fs.renameSync(aside, to);
    throw error;
  }
  discard(aside);
}

async function move(from: string, to: string, overwrite: boolean): Promise<void> {
  const [source, target] = [statusOf(from), statusOf(to)];
  if (!source) throw notFound(from);
  if (target && !overwrite) throw alreadyExists(to);
  if (from === to) return;
  if (isWithin(to, from) || isWithin(from, to)) throw insideItself(from, to);
  makeFolders(dirname(to));
  if (target && (source.isFolder || target.isFolder)) replace(from, to);
  else fs.renameSync(from, to);
  forgetStaged(from);
  if (!isScratch(to)) await flushFolderSoon(dirname(to));
}

function createFile(path: string, overwrite: boolean): FileWriter {
  const existing = statusOf(path);
  if (existing && !overwrite) throw alreadyExists(path);
  if (existing?.isFolder) throw notAFile(path);
  makeFolders(dirname(path));
  const unfinished = stagedPath(dirname(path));
  // A private file stays private when it is replaced.
  let descriptor = fs.openSync(unfinished, 'wx', existing ? fs.statSync(path).mode : 0o666);
  const release = (): void => {
    if (descriptor >= 0) fs.closeSync(descriptor);
    descriptor = -1;
  };
  return {
    write: async (bytes) => onDisk('write', path, () => writeFully(descriptor, bytes)),
    async close() {
      try {
        if (!isScratch(path)) await flushFile(descriptor);
        release();
        await move(unfinished, path, overwrite);
      } catch (error) {
        await this.abort();
        throw diskError(error, 'write', path);
      }
    },
    async abort() {
      release();
      discard(unfinished);
    },
  };
}

function openFile(path: string): FileReader {
  // Asking what it is would cost a small file as much as reading it. A folder or a pipe fails at the first read.
  let descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const readNow = (into: Uint8Array, position: number): number =>
    onDisk('read', path, () => readFully(descriptor, into, position));
  return {
    readNow,
    read: async (into, position) => readNow(into, position),
    async close() {
      if (descriptor >= 0) fs.closeSync(descriptor);
      descriptor = -1;
    },
  };
}

function stagingFolder(renameTo: string): string {
  const above = nearestFolderAbove(renameTo);
  if (!statOf(above)?.isDirectory()) throw notAFolder(above);
  const folder = stagedPath(above);
  fs.mkdirSync(folder);
  return folder;
}

/** Calls are synchronous inside: a trip through the thread pool costs more than a read from the page cache. */
export const localDisk: FileSystem = {
  status: async (path) => statusOf(path),
  list: async (path) => onDisk('read', path, () => listFolder(path)),
  open: async (path) => onDisk('read', path, () => openFile(path)),
  create: async (path, options) => onDisk('write', path, () => createFile(path, options?.overwrite ?? false)),
  makeFolder: async (path) => onDisk('make', path, () => makeFolders(path)),
  rename: (from, to, options) =>
    move(from, to, options?.overwrite ?? false).catch((error) => Promise.reject(diskError(error, 'write', to))),
  remove: async (path) => onDisk('remove', path, () => discard(path)),
  async temporaryFolder({ renameTo } = {}) {
    return renameTo === undefined
      ? onDisk('make', 'a temporary folder in TSMR_HOME', scratchFolder)
      : onDisk('write', renameTo, () => stagingFolder(renameTo));
  },
};
