import { TsmrError } from '../../common/errors';
import { joinPath } from '../paths';
import type { BlockMap } from './block-map';
import { checkChangeable, checkName, type Namespace, type Slot, SNAPSHOTS } from './namespace';
import { type FolderEntry, isFolder } from './records';
import type { Store } from './store';

/** A snapshot copies a folder's records and shares its blocks. Every method has to run inside `store.write`. */
export class Snapshots {
  constructor(
    private readonly store: Store,
    private readonly namespace: Namespace,
    private readonly blocks: BlockMap,
  ) {}

  allow(path: string, allowed: boolean): void {
    const folder = this.folder(path);
    if (!allowed && this.namespace.hasSnapshots(folder)) {
      throw new TsmrError('BAD_ARGUMENT', `${path} has snapshots. Delete them first.`);
    }
    this.namespace.update(folder, { refusesSnapshots: !allowed });
  }

  create(path: string, name: string): void {
    const folder = this.folder(path);
    if (folder.entry.refusesSnapshots) {
      throw new TsmrError('BAD_ARGUMENT', `${path} does not allow snapshots. Use \`tsmr fs -allowSnapshot\` first.`);
    }
    this.checkFree(path, name);
    const snapshots = folder.entry.snapshots ?? this.store.nextId();
    this.namespace.update(folder, { snapshots });
    this.copy(folder, snapshots, name);
  }

  rename(path: string, from: string, to: string): void {
    const snapshot = this.snapshot(path, from);
    if (from === to) return;
    this.checkFree(path, to);
    this.store.entries.removeSync(snapshot.key);
    this.namespace.put(this.folder(path).entry.snapshots as number, to, snapshot.entry);
  }

  /** Returns the blocks to purge. */
  delete(path: string, name: string): number[] {
    return this.blocks.release(this.namespace.erase(this.snapshot(path, name)));
  }

  private folder(path: string): Slot<FolderEntry> {
    checkChangeable(path);
    return this.namespace.folder(path);
  }

  private find(path: string, name: string): Slot | null {
    checkName(name);
    return this.namespace.find(joinPath(this.folder(path).path, SNAPSHOTS, name));
  }

  private snapshot(path: string, name: string): Slot {
    const snapshot = this.find(path, name);
    if (!snapshot) throw new TsmrError('NOT_FOUND', `${path} has no snapshot '${name}'.`);
    return snapshot;
  }

  private checkFree(path: string, name: string): void {
    if (this.find(path, name)) throw new TsmrError('ALREADY_EXISTS', `${path} already has a snapshot '${name}'.`);
  }

  private copy(slot: Slot, folderId: number, name: string): void {
    if (!isFolder(slot.entry)) {
      this.blocks.retain(slot.entry.blocks);
      this.namespace.put(folderId, name, slot.entry);
      return;
    }
    const id = this.store.nextId();
    this.namespace.put(folderId, name, { ...slot.entry, id, snapshots: undefined });
    for (const child of this.namespace.children(slot)) this.copy(child, id, child.path.split('/').at(-1) as string);
  }
}
