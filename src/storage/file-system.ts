export interface FileStatus {
  /** Opens the same entry again through `fileSystemOf`: an absolute local path, or a URI. */
  readonly path: string;
  readonly isFolder: boolean;
  readonly size: number;
  /** Milliseconds since 1970. */
  readonly modified: number;
  /** Splits do not cross multiples of this. Absent on a local disk. */
  readonly blockSize?: number;
}

export interface FileReader {
  /** Fills `into` from `position`, and returns the count: less than asked for only at the end of the file. */
  read(into: Uint8Array, position: number): Promise<number>;
  /** As `read`, where the storage can answer at once. */
  readNow?(into: Uint8Array, position: number): number;
  close(): Promise<void>;
}

export interface FileWriter {
  /** The caller may reuse `bytes` once this resolves. */
  write(bytes: Uint8Array): Promise<void>;
  /** Makes the file appear, whole. */
  close(): Promise<void>;
  /** Leaves nothing behind. */
  abort(): Promise<void>;
}

export interface ReadOptions {
  /** The task's number, which stands for the node that it runs on. */
  readonly task?: number;
  /** Receives counters such as local and remote replica reads. */
  readonly count?: (group: string, name: string, amount: number) => void;
}

/** What jobs need of storage. Every path is one that `resolvePath` returned, or lies below such a path. */
export interface FileSystem {
  /** `null` when there is no such entry. */
  status(path: string): Promise<FileStatus | null>;
  /** A folder's entries, sorted by name. */
  list(path: string): Promise<FileStatus[]>;
  open(path: string, options?: ReadOptions): Promise<FileReader>;
  /** Makes missing parent folders. An existing file is an error unless `overwrite` is set. */
  create(path: string, options?: { overwrite?: boolean }): Promise<FileWriter>;
  /** Makes missing parent folders too. */
  makeFolder(path: string): Promise<void>;
  /** Atomic. With `overwrite`, an existing file or folder at `to` is replaced, and survives if the rename fails. */
  rename(from: string, to: string, options?: { overwrite?: boolean }): Promise<void>;
  /** Recursive, and silent when there is no such entry. */
  remove(path: string): Promise<void>;
  /**
   * A new empty folder that belongs to this process, and is cleared after the process ends or crashes.
   * With `renameTo`, it is durable and placed so that it can be renamed to that path; without, it is cheap scratch.
   */
  temporaryFolder(options?: { renameTo?: string }): Promise<string>;
}
