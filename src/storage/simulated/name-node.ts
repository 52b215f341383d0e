import { alreadyExists, insideItself, notAFile, notAFolder, notEmpty } from '../errors';
import type { ContentSummary, DfsStatus } from '../hadoop-file-system';
import { atExit, hasEnded, thisOwner, uniqueName } from '../owner';
import { baseName, isWithin, joinPath, parentPath } from '../paths';
import { userName } from '../user';
import { BlockMap } from './block-map';
import { DataNodes } from './data-nodes';
import { GroupCommit } from './group-commit';
import { Healer } from './healer';
import { checkChangeable, Namespace, type Slot } from './namespace';
import { type FileEntry, isFolder, type LocatedBlock, type WrittenBlock } from './records';
import { Resizer } from './resize';
import { STAGING } from './roots';
import { Snapshots } from './snapshots';
import { Store } from './store';

export interface NewFile {
  readonly overwrite: boolean;
  readonly replication: number;
  readonly blockSize: number;
}

export interface OpenedFile extends FileEntry {
  /** Sent along, since most files have no other. */
  readonly firstBlock: LocatedBlock | null;
  readonly runningNodes: readonly number[];
}

export type Attributes = Partial<Pick<FileEntry, 'owner' | 'group' | 'mode' | 'modified'>>;

function statusOf({ path, entry }: Slot): DfsStatus {
  const { owner, group, mode, modified } = entry;
  if (isFolder(entry)) return { path, isFolder: true, size: 0, modified, owner, group, mode, replication: 0 };
  const { size, replication, blockSize } = entry;
  return { path, isFolder: false, size, modified, owner, group, mode, replication, blockSize };
}

/** The namespace and the block map, changed together in transactions. Each process runs its own over the one store. */
export class NameNode {
  readonly store: Store;
  readonly group: GroupCommit;
  readonly namespace: Namespace;
  readonly nodes: DataNodes;
  readonly blocks: BlockMap;
  readonly healer: Healer;
  readonly resizer: Resizer;
  readonly snapshots: Snapshots;

  constructor(folder: string) {
    this.store = new Store(folder);
    this.group = new GroupCommit(this.store);
    this.namespace = new Namespace(this.store);
    this.nodes = new DataNodes(this.store);
    this.blocks = new BlockMap(this.store, this.nodes);
    this.healer = new Healer(this.store, this.nodes, this.blocks);
    this.resizer = new Resizer(this.store, this.namespace, this.blocks);
    this.snapshots = new Snapshots(this.store, this.namespace, this.blocks);
    this.reclaim(hasEnded);
    atExit(() => this.reclaim((owner) => owner === thisOwner()));
  }

  status(path: string): DfsStatus | null {
    const slot = this.namespace.find(path);
    return slot && statusOf(slot);
  }

  list(path: string): DfsStatus[] {
    return this.namespace.children(this.namespace.folder(path)).map(statusOf);
  }

  summary(path: string): ContentSummary {
    const summary = { folders: 0, files: 0, bytes: 0, bytesWithReplicas: 0 };
    for (const { entry } of this.namespace.walk(this.namespace.get(path))) {
      summary[isFolder(entry) ? 'folders' : 'files']++;
      if (isFolder(entry)) continue;
      summary.bytes += entry.size;
      summary.bytesWithReplicas += entry.size * entry.replication;
    }
    return summary;
  }

  open(path: string): OpenedFile {
    const { entry } = this.namespace.file(path);
    const firstBlock = entry.blocks.length > 0 ? this.locate(entry.blocks[0]) : null;
    return { ...entry, firstBlock, runningNodes: this.nodes.running().map(({ id }) => id) };
  }

  /** `null` once the block's file is gone. */
  locate(id: number): LocatedBlock | null {
    const block = this.store.blocks.get(id);
    return block ? this.blocks.locate(block) : null;
  }

  /** Refuses a new file before its bytes are written. Returns the file that it would replace. */
  checkNewFile(path: string, overwrite: boolean): Slot | null {
    checkChangeable(path);
    const [nearest, left] = this.namespace.nearest(path);
    if (left.length > 0 && !isFolder(nearest.entry)) throw notAFolder(nearest.path);
    if (left.length > 0) return null;
    if (!overwrite) throw alreadyExists(path);
    if (isFolder(nearest.entry)) throw notAFile(path);
    return nearest;
  }

  async commitFile(
    path: string,
    { overwrite, replication, blockSize }: NewFile,
    written: readonly WrittenBlock[],
  ): Promise<void> {
    const blocks = written.map(({ id }) => id);
    const size = written.reduce((total, block) => total + block.size, 0);
    const replaced = await this.group.write(() => {
      const old = this.checkNewFile(path, overwrite);
      const unused = old ? this.erase(old) : [];
      for (const block of written) this.blocks.adopt(block, replication, path);
      const folder = this.namespace.makeFolders(parentPath(path));
      const attributes = { owner: userName(), group: folder.entry.group, mode: 0o644, modified: Date.now() };
      this.namespace.add(folder, baseName(path), { ...attributes, size, replication, blockSize, blocks });
      return unused;
    });
    this.blocks.purge(replaced);
    // A node may have stopped during the write.
    this.healer.heal(blocks, false);
  }

  makeFolder(path: string): void {
    this.change(path, () => this.namespace.makeFolders(path));
  }

  stagingFolder(renameTo: string): string {
    checkChangeable(renameTo);
    const [nearest] = this.namespace.nearest(parentPath(renameTo));
    if (!isFolder(nearest.entry)) throw notAFolder(nearest.path);
    const path = joinPath(STAGING, thisOwner(), uniqueName());
    this.makeFolder(path);
    return path;
  }

  rename(from: string, to: string, overwrite: boolean): void {
    checkChangeable(from);
    this.change(to, () => {
      const [source, target] = [this.namespace.get(from), this.namespace.find(to)];
      if (target && !overwrite) throw alreadyExists(to);
      if (from === to) return [];
      if (isWithin(to, from) || isWithin(from, to)) throw insideItself(from, to);
      const unused = target ? this.erase(target) : [];
      this.namespace.detach(source);
      this.namespace.add(this.namespace.makeFolders(parentPath(to)), baseName(to), source.entry);
      return unused;
    });
    this.purgeUnfinished(from);
  }

  remove(path: string, recursive: boolean): void {
    checkChangeable(path);
    this.purgeUnfinished(path);
    this.free(() => {
      const slot = recursive ? this.namespace.find(path) : this.namespace.folder(path);
      if (slot && !recursive && this.namespace.children(slot, 1).length > 0) throw notEmpty(path);
      return slot ? this.erase(slot) : [];
    });
  }

  setAttributes(path: string, attributes: Attributes): void {
    this.change(path, () => this.namespace.update(this.namespace.get(path), attributes));
  }

  setReplication(path: string, replication: number): void {
    this.change(path, () => {
      const file = this.namespace.file(path);
      this.namespace.update(file, { replication });
      for (const block of file.entry.blocks.map((id) => this.blocks.get(id))) {
        // A snapshot keeps the copies that it was taken with.
        this.blocks.update(block.id, {
          replication: Math.max(replication, block.references > 1 ? block.replication : 1),
        });
      }
    });
    this.healer.heal(this.namespace.file(path).entry.blocks, false);
  }

  /** Runs a transaction. If that returns blocks, they are deleted after the commit. */
  change(path: string, transaction: () => unknown): void {
    checkChangeable(path);
    const unused = this.store.write(transaction);
    if (Array.isArray(unused)) this.blocks.purge(unused);
  }

  /** Like `change`, and it works on a full disk. */
  free(transaction: () => number[]): void {
    this.blocks.purge(this.store.writeToFreeSpace(transaction));
  }

  /** Clears the unfinished work of processes that have ended. */
  reclaim(ended: (owner: string) => boolean): void {
    try {
      // Under the write lock, because the last commit of a killed process may be unseen until someone takes that lock.
      this.blocks.purge(this.store.write(() => this.blocks.loose(({ owner }) => ended(owner))));
      for (const { path } of this.list(STAGING)) if (ended(baseName(path))) this.remove(path, true);
    } catch {
      // A disk that cannot be written to must not keep anyone from reading. The next process tries again.
    }
  }

  private erase(slot: Slot): number[] {
    this.namespace.detach(slot);
    return this.blocks.release(this.namespace.erase(slot));
  }

  /** A worker that was cancelled or died has left the blocks that it was writing. */
  private purgeUnfinished(folder: string): void {
    if (!isWithin(folder, joinPath(STAGING, thisOwner()))) return;
    this.blocks.purge(this.blocks.loose(({ path }) => isWithin(path, folder)));
  }
}
