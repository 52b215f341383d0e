import type { Capacity } from '../hadoop-file-system';

export interface DataNodeReport extends Capacity {
  readonly id: number;
  readonly folder: string;
  /** `lost` is a running node whose folder is gone. */
  readonly state: 'running' | 'stopped' | 'lost';
  readonly blocks: number;
}

export interface ReplicaReport {
  readonly node: number;
  /** The local file that holds the replica. */
  readonly file: string;
  readonly state: 'good' | 'corrupt' | 'missing' | 'stopped';
}

/** `lost` means that some of the bytes cannot be read. */
export type Health = 'healthy' | 'under-replicated' | 'lost';

export interface BlockReport {
  /** Such as `blk_1073741825`. */
  readonly name: string;
  readonly size: number;
  readonly health: Health;
  readonly replicas: readonly ReplicaReport[];
}

export interface FileReport {
  readonly path: string;
  readonly size: number;
  readonly replication: number;
  /** That of its worst block. */
  readonly health: Health;
  readonly blocks: readonly BlockReport[];
}

/** The state of the simulated HDFS. Nodes and usage are those of the whole store; the rest is about `path`. */
export interface DfsReport extends Capacity {
  readonly kind: 'dfs report';
  readonly path: string;
  /** Whether every replica was read and checked, and not only looked for. */
  readonly verified: boolean;
  /** That of the worst file. */
  readonly health: Health;
  /** Names the store's folder on each DataNode. */
  readonly pool: string;
  readonly nodes: readonly DataNodeReport[];
  readonly folders: number;
  readonly files: readonly FileReport[];
}
