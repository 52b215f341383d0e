import { badOption, checkInteger, checkOptionNames } from '../../common/options';

export interface SimulatedOptions {
  /** Where the store lies on the local disk. By default `hdfs` under `TSMR_HOME`. */
  readonly folder?: string;
  /** How many DataNodes, or a local folder for each. Missing ones are added, and none is taken away. Default 3. */
  readonly nodes?: number | readonly string[];
  /** Copies of each block of a new file. By default 3, or as many as `nodes` if that is less. */
  readonly replication?: number;
  /** Bytes in a block of a new file. By default 128 MiB. */
  readonly blockSize?: number;
}

/** What `simulated()` returns. */
export interface Simulated extends SimulatedOptions {
  readonly kind: 'simulated';
}

export const DEFAULT_NODES = 3;
export const DEFAULT_REPLICATION = 3;
export const DEFAULT_BLOCK_SIZE = 128 * 2 ** 20;
export const MOST_NODES = 64;

export function checkLayout({ replication, blockSize }: { replication?: number; blockSize?: number }): void {
  checkInteger('replication', replication, 1, 512);
  checkInteger('blockSize', blockSize, 1, 2 ** 31);
}

/**
 * The simulated HDFS, which is what `hdfs:///` means unless you configure another file system.
 *
 * @example configure({ fileSystem: simulated({ nodes: 5, replication: 2, blockSize: 2 ** 20 }) });
 */
export function simulated(options: SimulatedOptions = {}): Simulated {
  checkOptionNames('simulated', options, ['folder', 'nodes', 'replication', 'blockSize']);
  const { folder, nodes } = options;
  const isName = (name: unknown): boolean => typeof name === 'string' && name !== '';
  if (folder !== undefined && !isName(folder)) throw badOption('folder', folder, 'the path of a local folder');
  if (!Array.isArray(nodes)) checkInteger('nodes', nodes as number | undefined, 1, MOST_NODES);
  else if (nodes.length === 0 || nodes.length > MOST_NODES || !nodes.every(isName)) {
    throw badOption('nodes', nodes, `a number, or from 1 to ${MOST_NODES} local folders`);
  }
  checkLayout(options);
  return { kind: 'simulated', ...options };
}
