import type { Capacity, ContentSummary, CreateOptions, FileChecksum } from '../hadoop-file-system';
import type { DataNodeReport, DfsReport } from '../simulated/report-types';
import type { CopyOptions } from './copy';
import type { DfsPath } from './entries';
import type { RemoveOptions } from './trash';

export interface DfsEntry {
  /** The whole URI, which a job takes as its input. */
  readonly path: string;
  readonly isFolder: boolean;
  /** In bytes. This, `replication` and `blockSize` are 0 for a folder. */
  readonly size: number;
  readonly modified: Date;
  readonly owner: string;
  readonly group: string;
  /** In octal, such as `'644'`. */
  readonly mode: string;
  readonly replication: number;
  readonly blockSize: number;
}

export interface FileOperations {
  /**
   * A folder's entries, or what a glob matches.
   *
   * @example await dfs.ls('/logs', { recursive: true })
   */
  ls(path?: DfsPath, options?: { recursive?: boolean }): Promise<DfsEntry[]>;
  /** Every entry at or below `path` whose name matches a glob such as `'*.csv'`. */
  find(path: DfsPath, name?: string): Promise<DfsEntry[]>;
  /** Size, time, owner, mode and layout of one entry. */
  stat(path: DfsPath): Promise<DfsEntry>;
  /** Whether there is such an entry, or any match of a glob. */
  exists(path: DfsPath): Promise<boolean>;
  /** The folders, files and bytes at and below `path`. */
  du(path?: DfsPath): Promise<ContentSummary>;
  /** The capacity of the file system, and how much of it is used. */
  df(): Promise<Capacity>;
  /** Hadoop's checksum of a file. It depends on the block size too. */
  checksum(path: DfsPath): Promise<FileChecksum>;
  /** The bytes of a file, or of all that a glob matches. */
  read(path: DfsPath): Promise<Uint8Array>;
  /** The UTF-8 text of a file, or of all that a glob matches. Gzip is undone. */
  cat(path: DfsPath): Promise<string>;
  /** Stores text or bytes as a file, which appears whole or not at all. */
  write(path: DfsPath, data: string | Uint8Array, options?: CreateOptions): Promise<void>;
  /** Adds to the end of a file, and makes the file if it is missing. */
  append(path: DfsPath, data: string | Uint8Array): Promise<void>;
  /** Cuts a file down to `size` bytes. */
  truncate(path: DfsPath, size: number): Promise<void>;
  /**
   * Copies a local file, folder or glob to `to`, or into it if that is a folder. Resolves to the new paths.
   *
   * @example await dfs.put('logs/*.csv', '/logs', { replication: 2 })
   */
  put(local: string, to: DfsPath, options?: CopyOptions): Promise<string[]>;
  /** Copies to the local disk. Resolves to the new paths. */
  get(from: DfsPath, local: string, options?: { overwrite?: boolean; preserve?: boolean }): Promise<string[]>;
  /** Joins a folder's files into one local file. `newline` adds one after each. */
  getmerge(from: DfsPath, local: string, options?: { overwrite?: boolean; newline?: boolean }): Promise<void>;
  /** Copies to `to`, or into it if that is a folder. This is also how to keep a temporary dataset. */
  cp(from: DfsPath, to: DfsPath, options?: CopyOptions): Promise<string[]>;
  /** Renames to `to`, or moves into it if that is a folder. Each entry moves in one step. */
  mv(from: DfsPath, to: DfsPath, options?: { overwrite?: boolean }): Promise<string[]>;
  /** Makes a folder and its missing parents. */
  mkdir(path: DfsPath): Promise<void>;
  /** Moves to the trash. With `force`, a missing path is no error. */
  rm(path: DfsPath, options?: RemoveOptions & { force?: boolean }): Promise<void>;
  /** Removes an empty folder. */
  rmdir(path: DfsPath): Promise<void>;
  /** Empties the trash. On a real cluster that takes a second call a day later, or `immediate`. */
  expunge(options?: { immediate?: boolean }): Promise<void>;
  /** Sets the number of replicas of every file at or below `path`. */
  setrep(path: DfsPath, replication: number): Promise<void>;
  /** `mode` is such as `0o640`, `'640'` or `'g+w'`. */
  chmod(path: DfsPath, mode: number | string, options?: { recursive?: boolean }): Promise<void>;
  /** `owner` is `'name'`, `'name:group'` or `':group'`. */
  chown(path: DfsPath, owner: string, options?: { recursive?: boolean }): Promise<void>;
  /** A real cluster needs this before a folder's first snapshot. The simulation allows them from the start. */
  allowSnapshot(folder: DfsPath, allowed?: boolean): Promise<void>;
  /** Keeps a folder as it is now, without copying its data. Resolves to the read-only path `folder/.snapshot/name`. */
  createSnapshot(folder: DfsPath, name?: string): Promise<string>;
  /** Gives a snapshot another name. */
  renameSnapshot(folder: DfsPath, from: string, to: string): Promise<void>;
  /** Deletes a snapshot, and the blocks that only it used. */
  deleteSnapshot(folder: DfsPath, name: string): Promise<void>;
  /** Nodes, usage, health and where each block lies. A notebook shows it as a page. No data is read. */
  report(path?: DfsPath): Promise<DfsReport>;
  /** Like `report`, after reading and checking every replica. `repair` first mends what it can in the whole store. */
  fsck(path?: DfsPath, options?: { repair?: boolean }): Promise<DfsReport>;
  /** The DataNodes of the simulated HDFS. */
  listNodes(): Promise<DataNodeReport[]>;
  /** Simulates the loss of a DataNode. Its blocks are copied to other nodes, where there are any. */
  stopNode(id: number): Promise<void>;
  /** Brings a DataNode back, and its blocks up to date. */
  startNode(id: number): Promise<void>;
  /** Adds a DataNode, in a local folder if one is given. Resolves to its id. */
  addNode(folder?: string): Promise<number>;
}

const MEMBERS = [
  'ls',
  'find',
  'stat',
  'exists',
  'du',
  'df',
  'checksum',
  'read',
  'cat',
  'write',
  'append',
  'truncate',
  'put',
  'get',
  'getmerge',
  'cp',
  'mv',
  'mkdir',
  'rm',
  'rmdir',
  'expunge',
  'setrep',
  'chmod',
  'chown',
  'allowSnapshot',
  'createSnapshot',
  'renameSnapshot',
  'deleteSnapshot',
  'report',
  'fsck',
  'listNodes',
  'stopNode',
  'startNode',
  'addNode',
] as const;

/** The operations load on first use, so that a worker or a command that needs none starts sooner. */
function deferred(name: keyof FileOperations): unknown {
  return (...args: unknown[]): unknown => require('./operations').operations[name](...args);
}

/** All of the public `dfs` that needs no format. */
export const fileOperations: FileOperations = Object.fromEntries(MEMBERS.map((name) => [name, deferred(name)])) as Pick<
  FileOperations,
  (typeof MEMBERS)[number]
>;
