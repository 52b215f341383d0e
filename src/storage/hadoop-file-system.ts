import type { FileStatus, FileSystem, FileWriter } from './file-system';

export interface DfsStatus extends FileStatus {
  readonly owner: string;
  readonly group: string;
  /** Permission bits, such as `0o644`. */
  readonly mode: number;
  /** 0 for a folder. */
  readonly replication: number;
}

export interface CreateOptions {
  readonly overwrite?: boolean;
  readonly replication?: number;
  /** In bytes. */
  readonly blockSize?: number;
}

/** Totals over a file, or over a folder and all below it. */
export interface ContentSummary {
  /** The folder itself counts. */
  readonly folders: number;
  readonly files: number;
  readonly bytes: number;
  readonly bytesWithReplicas: number;
}

/** In bytes. */
export interface Capacity {
  readonly capacity: number;
  readonly used: number;
  readonly remaining: number;
}

export interface FileChecksum {
  /** Such as `MD5-of-0MD5-of-512CRC32C`. */
  readonly algorithm: string;
  readonly hex: string;
}

/**
 * What `dfs` and `tsmr fs` need beyond a job's needs. A missing path is a `NOT_FOUND` error, a taken one
 * `ALREADY_EXISTS`, and a file in place of a folder or the reverse `BAD_ARGUMENT`. No method is recursive or takes
 * globs, unless it says so. A snapshot is read at `folder/.snapshot/name`.
 */
export interface HadoopFileSystem extends FileSystem {
  status(path: string): Promise<DfsStatus | null>;
  list(path: string): Promise<DfsStatus[]>;
  create(path: string, options?: CreateOptions): Promise<FileWriter>;
  /** The file must exist. */
  append(path: string): Promise<FileWriter>;
  /** Resolves when the file can be read and written again. */
  truncate(path: string, size: number): Promise<void>;
  /** Refuses a folder that has entries. */
  removeEmptyFolder(path: string): Promise<void>;
  setReplication(path: string, replication: number): Promise<void>;
  setMode(path: string, mode: number): Promise<void>;
  setOwner(path: string, names: { owner?: string; group?: string }): Promise<void>;
  /** `modified` is in milliseconds since 1970. */
  setModified(path: string, modified: number): Promise<void>;
  checksum(path: string): Promise<FileChecksum>;
  summary(path: string): Promise<ContentSummary>;
  capacity(): Promise<Capacity>;
  /** The user's folder, which holds the trash. It may not exist yet. */
  homeFolder(): Promise<string>;
  allowSnapshots(folder: string, allowed: boolean): Promise<void>;
  createSnapshot(folder: string, name: string): Promise<void>;
  renameSnapshot(folder: string, from: string, to: string): Promise<void>;
  deleteSnapshot(folder: string, name: string): Promise<void>;
}
