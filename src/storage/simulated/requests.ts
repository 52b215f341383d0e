import { constants } from 'node:os';
import { TsmrError } from '../../common/errors';
import { diskError } from '../errors';
import { hasEnded } from '../owner';
import type { StoreSettings } from './channel';
import { type Attributes, NameNode, type NewFile } from './name-node';
import { checkChangeable } from './namespace';
import type { WrittenBlock } from './records';
import { capacityOf, nodeReports, reportOf } from './report';

/** Everything that a client can ask. Arguments and answers are plain data, since they may cross threads. */
const requests = {
  status: (node: NameNode, path: string) => node.status(path),
  list: (node: NameNode, path: string) => node.list(path),
  summary: (node: NameNode, path: string) => node.summary(path),
  open: (node: NameNode, path: string) => node.open(path),
  locate: (node: NameNode, block: number) => node.locate(block),
  repairBlock: (node: NameNode, block: number) => node.healer.heal([block], true),

  checkNewFile: (node: NameNode, path: string, overwrite: boolean) => void node.checkNewFile(path, overwrite),
  allocate: (node: NameNode, path: string) => node.group.write(() => node.blocks.allocate(path)),
  abandon: (node: NameNode, blocks: number[]) => node.blocks.purge(blocks),
  commitFile: (node: NameNode, path: string, file: NewFile, blocks: WrittenBlock[]) =>
    node.commitFile(path, file, blocks),
  checkResizable(node: NameNode, path: string): void {
    checkChangeable(path);
    node.namespace.file(path);
  },
  append: (node: NameNode, path: string, spool: string) => node.resizer.append(path, spool),
  truncate: (node: NameNode, path: string, size: number) => node.resizer.truncate(path, size),

  makeFolder: (node: NameNode, path: string) => node.makeFolder(path),
  stagingFolder: (node: NameNode, renameTo: string) => node.stagingFolder(renameTo),
  rename: (node: NameNode, from: string, to: string, overwrite: boolean) => node.rename(from, to, overwrite),
  remove: (node: NameNode, path: string, recursive: boolean) => node.remove(path, recursive),
  setAttributes: (node: NameNode, path: string, attributes: Attributes) => node.setAttributes(path, attributes),
  setReplication: (node: NameNode, path: string, replication: number) => node.setReplication(path, replication),

  allowSnapshots: (node: NameNode, path: string, allowed: boolean) =>
    node.change(path, () => node.snapshots.allow(path, allowed)),
  createSnapshot: (node: NameNode, path: string, name: string) =>
    node.change(path, () => node.snapshots.create(path, name)),
  renameSnapshot: (node: NameNode, path: string, from: string, to: string) =>
    node.change(path, () => node.snapshots.rename(path, from, to)),
  deleteSnapshot: (node: NameNode, path: string, name: string) => node.free(() => node.snapshots.delete(path, name)),

  capacity: capacityOf,
  nodes: nodeReports,
  report: reportOf,
  addNode(node: NameNode, folder: string | undefined): number {
    const { id } = node.nodes.add(folder);
    node.healer.healAll(false);
    return id;
  },
  setNodeRunning(node: NameNode, id: number, running: boolean): void {
    node.nodes.setRunning(id, running);
    if (running) node.blocks.removeStrays();
    node.healer.healAll(false);
  },
  repairAll(node: NameNode): void {
    node.reclaim(hasEnded);
    node.blocks.removeStrays();
    node.healer.healAll(true);
  },
};

export type Requests = typeof requests;

const nameNodes = new Map<string, NameNode>();

function nameNodeOf({ folder, nodes }: StoreSettings): NameNode {
  const node = nameNodes.getOrInsertComputed(folder, () => new NameNode(folder));
  node.store.refresh();
  if (node.nodes.ensure(nodes)) node.healer.healAll(false);
  return node;
}

export async function answer(settings: StoreSettings, name: keyof Requests, args: unknown[]): Promise<unknown> {
  try {
    return await (requests[name] as (node: NameNode, ...args: unknown[]) => unknown)(nameNodeOf(settings), ...args);
  } catch (error) {
    // LMDB's errors carry a number, and it reports a write that a full disk cut short as EIO.
    const { code, message } = error as { code?: unknown; message: string };
    if (typeof code !== 'number') throw diskError(error, 'use', `the store in ${settings.folder}`);
    const full = code === constants.errno.ENOSPC || code === constants.errno.EIO;
    const reason = full ? 'no space left on device, or the disk has failed' : message;
    throw new TsmrError('STORAGE', `Cannot use the store in ${settings.folder}: ${reason}.`, { cause: error });
  }
}
