interface Attributes {
  readonly owner: string;
  readonly group: string;
  readonly mode: number;
  readonly modified: number;
}

export interface FolderEntry extends Attributes {
  /** Its entries are stored under this number, so a rename moves one record however much lies below. */
  readonly id: number;
  /** The id of its `.snapshot` folder. */
  readonly snapshots?: number;
  readonly refusesSnapshots?: boolean;
}

export interface FileEntry extends Attributes {
  readonly size: number;
  readonly replication: number;
  readonly blockSize: number;
  /** Each holds `blockSize` bytes of the file, but for the last. */
  readonly blocks: readonly number[];
}

export type Entry = FolderEntry | FileEntry;

export function isFolder(entry: Entry): entry is FolderEntry {
  return 'id' in entry;
}

/** A block's bytes only ever grow, so a snapshot or an open reader can share it with the file that is appended to. */
export interface BlockContent {
  readonly size: number;
  /** For each chunk, the little-endian CRC-32 of the block from its start to that chunk's end. */
  readonly checksums: Uint8Array;
}

export interface WrittenBlock extends BlockContent {
  readonly id: number;
  /** The DataNodes that were given a replica, stopped ones included. */
  readonly nodes: readonly number[];
}

export interface Block extends WrittenBlock {
  readonly replication: number;
  /** The file and the snapshots that use it. */
  readonly references: number;
}

/** A block that no file has: it is being written or deleted. It goes when its process ends. */
export interface LooseBlock {
  readonly owner: string;
  readonly path: string;
}

export interface DataNode {
  readonly id: number;
  /** Relative for one inside the store, so that the store can be moved or copied. */
  readonly folder: string;
  readonly running: boolean;
}

export interface Replica {
  readonly node: number;
  readonly file: string;
}

export interface LocatedBlock extends BlockContent {
  readonly id: number;
  /** On running nodes. */
  readonly replicas: readonly Replica[];
}

export function blockName(id: number): string {
  return `blk_${id}`;
}
