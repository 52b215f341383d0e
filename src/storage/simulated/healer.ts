import { existsSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { flushFolder } from '../local/disk';
import { type BlockMap, removeReplica } from './block-map';
import type { DataNodes } from './data-nodes';
import type { Block, LocatedBlock, Replica } from './records';
import { scanBlock } from './replica-reader';
import { ReplicaWriter } from './replica-writer';
import type { Store } from './store';

export type ReplicaState = 'good' | 'corrupt' | 'missing';

/** Without `verify`, a replica counts as good when its file is long enough. */
export function replicaState(block: LocatedBlock, replica: Replica, verify: boolean): ReplicaState {
  if (!existsSync(replica.file)) return 'missing';
  const good = verify
    ? scanBlock({ ...block, replicas: [replica] }, () => {})
    : (statSync(replica.file, { throwIfNoEntry: false })?.size ?? 0) >= block.size;
  return good ? 'good' : 'corrupt';
}

/** The copy takes the replica's place only when it is whole. One name serves, since healing holds the write lock. */
function copyBlock(block: LocatedBlock, target: Replica): boolean {
  const draft = join(dirname(target.file), 'copy');
  let writer: ReplicaWriter | undefined;
  try {
    writer = new ReplicaWriter({ id: block.id, replicas: [{ ...target, file: draft }] }, 1);
    if (!scanBlock(block, writer.write.bind(writer))) return false;
    writer.finish();
    renameSync(draft, target.file);
    flushFolder(dirname(draft));
    return true;
  } catch {
    // This node's disk is full or gone. Another may take the replica, and fsck shows it if none does.
    return false;
  } finally {
    writer?.abort();
    removeReplica(draft);
  }
}

/** Brings blocks to their number of good replicas, as far as the running nodes allow. */
export class Healer {
  constructor(
    private readonly store: Store,
    private readonly nodes: DataNodes,
    private readonly blocks: BlockMap,
  ) {}

  healAll(verify: boolean): void {
    this.heal([...this.store.blocks.getKeys()], verify);
  }

  heal(ids: readonly number[], verify: boolean): void {
    for (const id of ids) {
      const block = this.store.blocks.get(id);
      if (!block || this.isSound(block, verify)) continue;
      const dropped = this.store.write(() => this.replicate(id));
      if (dropped.length === 0) continue;
      // Files go only after the commit that stops naming them, and only if no other process has named them again.
      this.store.write(() => {
        const kept = this.store.blocks.get(id)?.nodes ?? [];
        for (const { node, file } of dropped) if (!kept.includes(node)) removeReplica(file);
      });
    }
  }

  private isSound(block: Block, verify: boolean): boolean {
    const located = this.blocks.locate(block);
    return (
      located.replicas.length === Math.min(block.replication, this.nodes.running().length) &&
      located.replicas.every((replica) => replicaState(located, replica, verify) === 'good')
    );
  }

  /** Returns the replicas that are no longer wanted. */
  private replicate(id: number): Replica[] {
    const block = this.store.blocks.get(id);
    if (!block) return [];
    const located = this.blocks.locate(block);
    const good = located.replicas.filter((replica) => replicaState(located, replica, true) === 'good');
    const bad = located.replicas.filter((replica) => !good.includes(replica));
    const free = this.nodes.placesFor(id).filter(({ node }) => !block.nodes.includes(node));

    const kept = good.slice(0, block.replication);
    for (const target of [...bad, ...free]) {
      if (kept.length < block.replication && copyBlock(located, target)) kept.push(target);
    }
    // Damaged replicas are all that is left of the block. They stay, since parts of them can be read.
    if (kept.length === 0) return [];
    const stopped = block.nodes.filter((node) => !this.nodes.get(node).running);
    this.blocks.update(id, { nodes: [...kept.map(({ node }) => node), ...stopped] });
    return located.replicas.filter((replica) => !kept.includes(replica));
  }
}
