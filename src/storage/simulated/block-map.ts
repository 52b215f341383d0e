import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TsmrError } from '../../common/errors';
import { thisOwner } from '../owner';
import type { DataNodes } from './data-nodes';
import type { Block, LocatedBlock, LooseBlock, WrittenBlock } from './records';
import type { Placement } from './replica-writer';
import type { Store } from './store';

export function removeReplica(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch {
    // The node's disk is out of reach. Its strays go when the node is started again.
  }
}

/**
 * Which blocks exist, and where. A block is recorded as loose before its first byte is written and until its last
 * replica is deleted, so that whatever a crash leaves behind can be found without a scan.
 */
export class BlockMap {
  constructor(
    private readonly store: Store,
    private readonly nodes: DataNodes,
  ) {}

  get(id: number): Block {
    return this.store.blocks.get(id) as Block;
  }

  locate({ id, size, checksums, nodes }: Block): LocatedBlock {
    return { id, size, checksums, replicas: this.nodes.placesFor(id).filter(({ node }) => nodes.includes(node)) };
  }

  /** Has to run inside a write. */
  allocate(path: string): Placement {
    const id = this.store.nextId();
    const replicas = this.nodes.placesFor(id);
    if (replicas.length === 0) {
      throw new TsmrError('STORAGE', `Cannot write ${path}: no DataNode is running. Try \`tsmr datanode start 1\`.`);
    }
    this.store.looseBlocks.putSync(id, { owner: thisOwner(), path });
    return { id, replicas };
  }

  adopt(block: WrittenBlock, replication: number, path: string): void {
    if (!this.store.looseBlocks.removeSync(block.id)) {
      throw new TsmrError('STORAGE', `Cannot write ${path}: its folder was removed while it was being written.`);
    }
    this.store.blocks.putSync(block.id, { ...block, replication, references: 1 });
  }

  update(id: number, changes: Partial<Block>): void {
    this.store.blocks.putSync(id, { ...this.get(id), ...changes });
  }

  retain(ids: readonly number[]): void {
    for (const id of ids) this.update(id, { references: this.get(id).references + 1 });
  }

  /** Returns the blocks that nothing uses any more, to be purged after the commit. */
  release(ids: readonly number[]): number[] {
    const unused: number[] = [];
    for (const id of ids) {
      const references = this.get(id).references - 1;
      if (references > 0) this.update(id, { references });
      else unused.push(id);
    }
    for (const id of unused) {
      this.store.blocks.removeSync(id);
      this.store.looseBlocks.putSync(id, { owner: thisOwner(), path: '' });
    }
    return unused;
  }

  loose(matches: (block: LooseBlock) => boolean): number[] {
    return [...this.store.looseBlocks.getRange()].filter(({ value }) => matches(value)).map(({ key }) => key);
  }

  /** Deletes those of the blocks that no file has. */
  purge(ids: readonly number[]): void {
    const unused = ids.filter((id) => !this.store.blocks.doesExist(id));
    if (unused.length === 0) return;
    for (const node of this.nodes.running()) for (const id of unused) removeReplica(this.nodes.replica(node, id).file);
    this.store.writeToFreeSpace(() => {
      for (const id of unused) this.store.looseBlocks.removeSync(id);
    });
    this.store.keepReserve();
  }

  /** Deletes what running nodes hold and should not, such as blocks that went or changed while a node was stopped. */
  removeStrays(): void {
    this.store.write(() => {
      for (const node of this.nodes.running()) {
        const folder = this.nodes.blockFolder(node);
        for (const name of existsSync(folder) ? readdirSync(folder) : []) {
          const id = Number(/^blk_(\d+)$/.exec(name)?.[1] ?? 0);
          const wanted = this.store.looseBlocks.doesExist(id) || this.store.blocks.get(id)?.nodes.includes(node.id);
          if (!wanted) removeReplica(join(folder, name));
        }
      }
    });
  }
}
