import { TsmrError } from '../../common/errors';
import { notAFile, notAFolder, notFound } from '../errors';
import { parentPath } from '../paths';
import { SUPERGROUP, userName } from '../user';
import { type Entry, type FileEntry, type FolderEntry, isFolder } from './records';
import { ROOT, STAGING } from './roots';
import type { Store } from './store';

export const SNAPSHOTS = '.snapshot';

// Hadoop's limits.
const LONGEST_NAME = 255;
const DEEPEST_PATH = 1000;

const ID_BYTES = 6;

/** An entry, and where it is stored. */
export interface Slot<Kind extends Entry = Entry> {
  readonly path: string;
  readonly key: Buffer;
  readonly entry: Kind;
}

function keyOf(folderId: number, name: string): Buffer {
  const key = Buffer.from('\0'.repeat(ID_BYTES) + name);
  key.writeUIntBE(folderId, 0, ID_BYTES);
  return key;
}

function childPath(folder: string, name: string): string {
  return folder === ROOT ? ROOT + name : `${folder}/${name}`;
}

/** The root that a path starts from, and the names after it. */
function route(path: string): [string, string[]] {
  const root = `${path}/`.startsWith(`${STAGING}/`) ? STAGING : ROOT;
  return [root, path.slice(root.length).split('/').filter(Boolean)];
}

export function checkName(name: string): void {
  if (typeof name !== 'string' || /^\.{0,2}$|[/\0]/.test(name) || Buffer.byteLength(name) > LONGEST_NAME) {
    throw new TsmrError('BAD_ARGUMENT', `'${name}' cannot be a name: use 1 to ${LONGEST_NAME} bytes and no slash.`);
  }
}

export function checkChangeable(path: string): void {
  const [, names] = route(path);
  if (names.length > DEEPEST_PATH) throw new TsmrError('LIMIT', `A path has at most ${DEEPEST_PATH} names.`);
  for (const name of names) checkName(name);
  if (names.includes(SNAPSHOTS)) {
    throw new TsmrError('BAD_ARGUMENT', `Cannot change ${path}: snapshots are read-only. Copy it elsewhere first.`);
  }
}

/** The tree of names. Every change has to run inside `store.write`. */
export class Namespace {
  constructor(private readonly store: Store) {
    const missing = (): string[] => [ROOT, STAGING].filter((root) => !store.entries.doesExist(keyOf(0, root)));
    if (missing().length === 0) return;
    store.write(() => {
      for (const root of missing()) store.entries.putSync(keyOf(0, root), this.newFolder());
    });
  }

  /** The last entry along the path that exists, and the names that are left. */
  nearest(path: string): [Slot, string[]] {
    const [root, names] = route(path);
    const key = keyOf(0, root);
    let slot: Slot = { path: root, key, entry: this.store.entries.get(key) as Entry };
    for (const [index, name] of names.entries()) {
      const child = isFolder(slot.entry) && this.child(slot as Slot<FolderEntry>, name);
      if (!child) return [slot, names.slice(index)];
      slot = child;
    }
    return [slot, []];
  }

  find(path: string): Slot | null {
    const [slot, left] = this.nearest(path);
    return left.length === 0 ? slot : null;
  }

  get(path: string): Slot {
    const slot = this.find(path);
    if (!slot) throw notFound(path);
    return slot;
  }

  file(path: string): Slot<FileEntry> {
    const slot = this.get(path);
    if (isFolder(slot.entry)) throw notAFile(path);
    return slot as Slot<FileEntry>;
  }

  folder(path: string): Slot<FolderEntry> {
    const slot = this.get(path);
    if (!isFolder(slot.entry)) throw notAFolder(path);
    return slot as Slot<FolderEntry>;
  }

  child({ path, entry: folder }: Slot<FolderEntry>, name: string): Slot | null {
    if (Buffer.byteLength(name) > LONGEST_NAME) return null;
    const key = keyOf(folder.id, name);
    const entry =
      name === SNAPSHOTS && folder.snapshots
        ? { ...folder, id: folder.snapshots, snapshots: undefined }
        : this.store.entries.get(key);
    return entry ? { path: childPath(path, name), key, entry } : null;
  }

  /** In the order of their names' bytes. */
  children({ path, entry }: Slot, limit?: number): Slot[] {
    if (!isFolder(entry)) return [];
    const range = this.store.entries.getRange({ start: keyOf(entry.id, ''), end: keyOf(entry.id + 1, ''), limit });
    return Array.from(range, ({ key, value }) => ({
      path: childPath(path, key.toString('utf8', ID_BYTES)),
      key: Buffer.from(key),
      entry: value,
    }));
  }

  /** The entry and all below it, without snapshots. */
  *walk(top: Slot): Generator<Slot> {
    const waiting = [top];
    for (let slot = waiting.pop(); slot; slot = waiting.pop()) {
      yield slot;
      for (const child of this.children(slot).reverse()) waiting.push(child);
    }
  }

  newFolder(group: string = SUPERGROUP): FolderEntry {
    return { id: this.store.nextId(), owner: userName(), group, mode: 0o755, modified: Date.now() };
  }

  makeFolders(path: string): Slot<FolderEntry> {
    const [nearest, names] = this.nearest(path);
    if (!isFolder(nearest.entry)) throw notAFolder(nearest.path);
    let folder = nearest as Slot<FolderEntry>;
    for (const name of names) folder = this.add(folder, name, this.newFolder(folder.entry.group));
    return folder;
  }

  put(folderId: number, name: string, entry: Entry): Buffer {
    const key = keyOf(folderId, name);
    this.store.entries.putSync(key, entry);
    return key;
  }

  add<Kind extends Entry>(folder: Slot<FolderEntry>, name: string, entry: Kind): Slot<Kind> {
    this.update(folder, { modified: Date.now() });
    return { path: childPath(folder.path, name), key: this.put(folder.entry.id, name, entry), entry };
  }

  update<Kind extends Entry>(slot: Slot<Kind>, changes: Partial<Kind>): void {
    this.store.entries.putSync(slot.key, { ...slot.entry, ...changes });
  }

  /** Takes an entry out of its folder, and leaves what lies below it in the store. */
  detach(slot: Slot): void {
    if (slot.path === parentPath(slot.path) || slot.path === STAGING) {
      throw new TsmrError('BAD_ARGUMENT', `Cannot move or remove ${slot.path}, which is a root. Name what is in it.`);
    }
    this.store.entries.removeSync(slot.key);
    this.update(this.folder(parentPath(slot.path)), { modified: Date.now() });
  }

  /** Deletes an entry's record and all below it. Returns the blocks that their files used. */
  erase(top: Slot): number[] {
    return [...this.walk(top)].flatMap((slot) => {
      if (this.hasSnapshots(slot)) {
        throw new TsmrError('BAD_ARGUMENT', `Cannot remove ${slot.path}: it has snapshots. Delete them first.`);
      }
      this.store.entries.removeSync(slot.key);
      return isFolder(slot.entry) ? [] : slot.entry.blocks;
    });
  }

  hasSnapshots(slot: Slot): boolean {
    const snapshots = isFolder(slot.entry) && this.child(slot as Slot<FolderEntry>, SNAPSHOTS);
    return !!snapshots && this.children(snapshots, 1).length > 0;
  }
}
