import { chmodSync, statSync, utimesSync } from 'node:fs';
import { TsmrError } from '../../common/errors';
import { insideItself } from '../errors';
import type { FileStatus } from '../file-system';
import type { CreateOptions, DfsStatus } from '../hadoop-file-system';
import { baseName, isWithin, joinPath, parentPath, splitUri } from '../paths';
import { fileSystemOf, hadoopFileSystemOf } from '../registry';
import { type Chunks, chunksOf, fill, writeFile } from './bytes';
import { contents } from './entries';

export interface CopyOptions extends CreateOptions {
  /** Keep the mode and the time of the last change, and between two HDFS paths the owner. */
  readonly preserve?: boolean;
}

/** Small files share their flushes. Large ones would only take turns on the disk. */
const COPIES_AT_ONCE = { small: 32, large: 3 };
const LARGE_BYTES = 2 ** 20;

/** Where `source` goes inside `folder`. A name from a server must not lead anywhere else on the local disk. */
export function pathInside(folder: string, source: FileStatus): string {
  const target = joinPath(folder, baseName(source.path));
  if (target === folder ? source.path === parentPath(source.path) : parentPath(target) === folder) return target;
  throw new TsmrError('BAD_DATA', `The name of ${source.path} cannot be used in ${folder}.`);
}

/** Makes the file if it is missing, also when another process does so at the same moment. */
export async function appendFile(path: string, chunks: Chunks, layout: CreateOptions = {}): Promise<void> {
  const fileSystem = hadoopFileSystemOf(path);
  if (!(await fileSystem.status(path))) {
    // Chunks that were spent on a lost race cannot be read again, so the file is written aside first.
    const folder = await fileSystem.temporaryFolder({ renameTo: path });
    const draft = joinPath(folder, 'file');
    try {
      await writeFile(draft, chunks, layout);
      await fileSystem.rename(draft, path).catch(async (error) => {
        if (error.code !== 'ALREADY_EXISTS') throw error;
        await appendFile(path, chunksOf((await fileSystem.status(draft)) as FileStatus));
      });
    } finally {
      await fileSystem.remove(folder);
    }
  } else {
    await fill(await fileSystem.append(path), chunks);
  }
}

async function preserveAttributes(source: FileStatus | DfsStatus, target: string): Promise<void> {
  const mode = ('mode' in source ? source.mode : statSync(source.path).mode) & 0o1777;
  if (!splitUri(target)) {
    utimesSync(target, new Date(), new Date(source.modified));
    chmodSync(target, mode);
    return;
  }
  const fileSystem = hadoopFileSystemOf(target);
  await fileSystem.setModified(target, source.modified);
  await fileSystem.setMode(target, mode);
  if ('owner' in source) await fileSystem.setOwner(target, { owner: source.owner, group: source.group });
}

/** Runs `copy` on several files at once, so that one is written while another waits for the disk. Folders take turns. */
export async function overlapping(
  sources: readonly FileStatus[],
  copy: (source: FileStatus) => Promise<void>,
): Promise<void> {
  const waiting = sources.filter(({ isFolder }) => !isFolder).reverse();
  const failures: unknown[] = [];
  const lane = async (): Promise<void> => {
    while (waiting.length > 0 && failures.length === 0)
      await copy(waiting.pop() as FileStatus).catch((error) => failures.push(error));
  };
  const bytes = waiting.reduce((total, { size }) => total + size, 0);
  const length = COPIES_AT_ONCE[bytes < LARGE_BYTES * waiting.length ? 'small' : 'large'];
  await Promise.all(Array.from({ length }, lane));
  if (failures.length > 0) throw failures[0];
  for (const source of sources) if (source.isFolder) await copy(source);
}

/** Copies a file or a tree between any two file systems. Each file appears whole. */
export async function copyEntry(source: FileStatus, target: string, options: CopyOptions): Promise<void> {
  if (isWithin(target, source.path)) throw insideItself(source.path, target);
  if (source.isFolder) {
    const children = await contents(source);
    await fileSystemOf(target).makeFolder(target);
    await overlapping(children, (child) => copyEntry(child, pathInside(target, child), options));
  } else {
    await writeFile(target, chunksOf(source), options);
  }
  if (options.preserve) await preserveAttributes(source, target);
}

export async function moveEntry(source: FileStatus, target: string, overwrite: boolean = false): Promise<void> {
  if (splitUri(source.path)?.origin !== splitUri(target)?.origin) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `${source.path} and ${target} are on different file systems. Copy, then remove.`,
    );
  }
  await hadoopFileSystemOf(target).rename(source.path, target, { overwrite });
}

/** The files of `getmerge`, one after another. */
export async function* mergedChunks(
  sources: readonly FileStatus[],
  { newline, skipEmpty }: { newline?: boolean; skipEmpty?: boolean },
): AsyncGenerator<Uint8Array> {
  for (const source of sources) {
    for (const file of await contents(source)) {
      if (file.isFolder || (skipEmpty && file.size === 0)) continue;
      yield* chunksOf(file);
      if (newline) yield Buffer.from('\n');
    }
  }
}
