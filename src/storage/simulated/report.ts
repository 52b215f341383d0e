import { existsSync, statfsSync, statSync } from 'node:fs';
import type { Capacity } from '../hadoop-file-system';
import { replicaState } from './healer';
import type { NameNode } from './name-node';
import { type Block, blockName, type FileEntry, isFolder } from './records';
import { scanBlock } from './replica-reader';
import type { BlockReport, DataNodeReport, DfsReport, FileReport, Health, ReplicaReport } from './report-types';

function worst(parts: readonly { health: Health }[]): Health {
  const has = (health: Health): boolean => parts.some((part) => part.health === health);
  return has('lost') ? 'lost' : has('under-replicated') ? 'under-replicated' : 'healthy';
}

export function nodeReports({ store, nodes }: NameNode): DataNodeReport[] {
  const loads = new Map(nodes.all().map(({ id }) => [id, { blocks: 0, used: 0 }]));
  for (const { value: block } of store.blocks.getRange()) {
    for (const [id, load] of loads) {
      if (!block.nodes.includes(id)) continue;
      load.blocks++;
      load.used += block.size;
    }
  }
  return nodes.all().map((node) => {
    const disk = existsSync(nodes.blockFolder(node)) ? statfsSync(nodes.blockFolder(node)) : null;
    return {
      id: node.id,
      folder: nodes.folderOf(node),
      state: !node.running ? 'stopped' : disk ? 'running' : 'lost',
      ...(loads.get(node.id) as { blocks: number; used: number }),
      capacity: disk ? disk.blocks * disk.bsize : 0,
      remaining: disk ? disk.bavail * disk.bsize : 0,
    };
  });
}

/** A disk counts once, however many nodes share it. */
function totalCapacity(nodes: readonly DataNodeReport[]): Capacity {
  const running = nodes.filter(({ state }) => state === 'running');
  const disks = [...new Map(running.map((node) => [statSync(node.folder).dev, node])).values()];
  const sum = (some: DataNodeReport[], field: keyof Capacity): number =>
    some.reduce((total, node) => total + node[field], 0);
  return { capacity: sum(disks, 'capacity'), used: sum(running, 'used'), remaining: sum(disks, 'remaining') };
}

export function capacityOf(nameNode: NameNode): Capacity {
  return totalCapacity(nodeReports(nameNode));
}

function blockReport({ blocks, nodes }: NameNode, block: Block, size: number, verify: boolean): BlockReport {
  const located = blocks.locate(block);
  const replicas = block.nodes
    .toSorted((a, b) => a - b)
    .map((id): ReplicaReport => {
      const node = nodes.get(id);
      const replica = nodes.replica(node, block.id);
      return { ...replica, state: node.running ? replicaState(located, replica, verify) : 'stopped' };
    });
  const good = replicas.filter(({ state }) => state === 'good').length;
  const readable = good > 0 || scanBlock(located, () => {}, size);
  const health = !readable ? 'lost' : good < block.replication ? 'under-replicated' : 'healthy';
  return { name: blockName(block.id), size, health, replicas };
}

function fileReport(nameNode: NameNode, path: string, file: FileEntry, verify: boolean): FileReport {
  const blocks = file.blocks.map((id, index) => {
    const size = Math.min(file.blockSize, file.size - index * file.blockSize);
    return blockReport(nameNode, nameNode.blocks.get(id), size, verify);
  });
  return { path, size: file.size, replication: file.replication, health: worst(blocks), blocks };
}

export function reportOf(nameNode: NameNode, path: string, verified: boolean): DfsReport {
  const files: FileReport[] = [];
  let folders = 0;
  for (const slot of nameNode.namespace.walk(nameNode.namespace.get(path))) {
    if (isFolder(slot.entry)) folders++;
    else files.push(fileReport(nameNode, slot.path, slot.entry, verified));
  }
  const nodes = nodeReports(nameNode);
  const { pool } = nameNode.store;
  return {
    kind: 'dfs report',
    path,
    verified,
    health: worst(files),
    pool,
    ...totalCapacity(nodes),
    nodes,
    folders,
    files,
  };
}
