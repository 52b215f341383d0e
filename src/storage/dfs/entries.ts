import { TsmrError } from '../../common/errors';
import { notFound } from '../errors';
import type { FileStatus } from '../file-system';
import { glob } from '../glob';
import type { DfsStatus } from '../hadoop-file-system';
import { joinPath, resolvePath, splitUri } from '../paths';
import { fileSystemOf, hadoopFileSystemOf, inHdfs } from '../registry';

/** `hdfs:///p`, `/p` for the same, `p` for one in the user's folder, `webhdfs://host:port/p`, or a `Dataset`. */
export type DfsPath = string | { readonly path: string };

export function isRelative(userPath: DfsPath): boolean {
  return typeof userPath === 'string' && !/^(?:\/|file:\/|hdfs:\/)/i.test(userPath) && !splitUri(userPath);
}

export function homeFolder(): Promise<string> {
  return hadoopFileSystemOf(resolvePath('hdfs:///')).homeFolder();
}

/** Only a `file:` URI, or a dataset that lies there, resolves to the local disk. */
export async function resolveDfsPath(userPath: DfsPath): Promise<string> {
  if (typeof userPath !== 'string' || userPath === '') return resolvePath((userPath as FileStatus)?.path ?? userPath);
  if (isRelative(userPath)) return resolvePath(joinPath(await homeFolder(), userPath));
  return resolvePath(userPath.startsWith('/') ? `hdfs://${userPath}` : userPath);
}

/** Like `resolveDfsPath`, for a path to write to. The user's folder is made the first time that it is needed. */
export async function resolveDestination(userPath: DfsPath): Promise<string> {
  const path = await resolveDfsPath(userPath);
  if (isRelative(userPath)) await fileSystemOf(path).makeFolder(await homeFolder());
  return path;
}

/** What a resolved path matches by Hadoop's rules: no name is hidden, and `**` is `*`. It may be on the local disk. */
export async function matchAnywhere(path: string): Promise<FileStatus[]> {
  const entries = await glob(fileSystemOf(path), path, { deep: false, skips: () => false });
  if (entries.length === 0) throw notFound(path);
  return entries;
}

export async function matchStored(userPath: DfsPath): Promise<DfsStatus[]> {
  return (await matchAnywhere(inHdfs(await resolveDfsPath(userPath)))) as DfsStatus[];
}

export async function matchOne(userPath: DfsPath): Promise<DfsStatus> {
  const entries = await matchStored(userPath);
  if (entries.length === 1) return entries[0];
  throw new TsmrError(
    'BAD_ARGUMENT',
    `${userPath} matches ${entries.length} entries. Name one, such as ${entries[0].path}.`,
  );
}

/** `[]` for a missing path or a glob without a match. */
export function orNothing<Entry>(entries: Promise<Entry[]>): Promise<Entry[]> {
  return entries.catch((error) => (error?.code === 'NOT_FOUND' ? [] : Promise.reject(error)));
}

/** A folder's entries, or a file itself. */
export async function contents<Status extends FileStatus>(entry: Status): Promise<Status[]> {
  return entry.isFolder ? ((await fileSystemOf(entry.path).list(entry.path)) as Status[]) : [entry];
}

/** The entry and all below it, each folder before what it holds. */
export async function walk<Status extends FileStatus>(entry: Status, found: Status[] = []): Promise<Status[]> {
  found.push(entry);
  if (entry.isFolder) for (const child of await contents(entry)) await walk(child, found);
  return found;
}

/** Runs `step` on one item after another, and joins the results. */
export async function inTurn<Item, Result>(
  items: Iterable<Item>,
  step: (item: Item) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[][] = [];
  for (const item of items) results.push(await step(item));
  return results.flat();
}
