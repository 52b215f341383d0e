import { join } from 'node:path';
import { TsmrError } from '../../common/errors';
import { checkInteger } from '../../common/options';
import type { FileReader, FileWriter, ReadOptions } from '../file-system';
import type {
  Capacity,
  ContentSummary,
  CreateOptions,
  DfsStatus,
  FileChecksum,
  HadoopFileSystem,
} from '../hadoop-file-system';
import { localDisk } from '../local/local-disk';
import { joinPath } from '../paths';
import { userName } from '../user';
import { type AskNameNode, connect } from './channel';
import { checkLayout, DEFAULT_BLOCK_SIZE, DEFAULT_NODES, DEFAULT_REPLICATION, type Simulated } from './options';
import { ROOT } from './roots';
import { isTemporary, TemporaryArea } from './temporary-area';

/** For an operation that only the NameNode's own files have. */
export function lasting(path: string): string {
  if (!isTemporary(path)) return path;
  throw new TsmrError('BAD_ARGUMENT', `${path} is temporary. Copy it to another path first, with \`dfs.cp\`.`);
}

// The readers and writers load a native checksum library, which a job without such files never needs.
const reading = (): typeof import('./file-reader') => require('./file-reader');
const writing = (): typeof import('./file-writer') => require('./file-writer');

/** The client of the simulated HDFS. */
export class SimulatedHdfs implements HadoopFileSystem {
  /** Also the way to what only the simulation has: its DataNodes and its report. */
  readonly ask: AskNameNode;
  private readonly temporary: TemporaryArea;

  constructor(
    private readonly options: Simulated,
    home: string,
    nameNodeThread: number,
  ) {
    this.ask = connect({ folder: options.folder ?? join(home, 'hdfs'), nodes: options.nodes }, nameNodeThread);
    this.temporary = new TemporaryArea(join(home, 'tmp'));
  }

  status(path: string): Promise<DfsStatus | null> {
    return isTemporary(path) ? this.temporary.status(path) : this.ask('status', path);
  }

  list(path: string): Promise<DfsStatus[]> {
    return isTemporary(path) ? this.temporary.list(path) : this.ask('list', path);
  }

  summary(path: string): Promise<ContentSummary> {
    return isTemporary(path) ? this.temporary.summary(path) : this.ask('summary', path);
  }

  async open(path: string, options: ReadOptions = {}): Promise<FileReader> {
    if (isTemporary(path)) return this.temporary.open(path);
    return new (reading().SimulatedReader)(this.ask, path, await this.ask('open', path), options);
  }

  async create(path: string, options: CreateOptions = {}): Promise<FileWriter> {
    checkLayout(options);
    const overwrite = options.overwrite ?? false;
    if (isTemporary(path)) return this.temporary.create(path, overwrite);
    const { nodes = DEFAULT_NODES } = this.options;
    const usualReplication = Math.min(DEFAULT_REPLICATION, typeof nodes === 'number' ? nodes : nodes.length);
    await this.ask('checkNewFile', path, overwrite);
    return new (writing().SimulatedWriter)(this.ask, path, {
      overwrite,
      replication: options.replication ?? this.options.replication ?? usualReplication,
      blockSize: options.blockSize ?? this.options.blockSize ?? DEFAULT_BLOCK_SIZE,
    });
  }

  async append(path: string): Promise<FileWriter> {
    await this.ask('checkResizable', lasting(path));
    return writing().appendingWriter(this.ask, path);
  }

  async truncate(path: string, size: number): Promise<void> {
    checkInteger('size', size, 0);
    await this.ask('checkResizable', lasting(path));
    return this.ask('truncate', path, size);
  }

  makeFolder(path: string): Promise<void> {
    return isTemporary(path) ? localDisk.makeFolder(this.temporary.localPath(path)) : this.ask('makeFolder', path);
  }

  async rename(from: string, to: string, options: { overwrite?: boolean } = {}): Promise<void> {
    if (isTemporary(from) && isTemporary(to)) {
      return localDisk.rename(this.temporary.localPath(from), this.temporary.localPath(to), options);
    }
    return this.ask('rename', lasting(from), lasting(to), options.overwrite ?? false);
  }

  remove(path: string): Promise<void> {
    return isTemporary(path) ? localDisk.remove(this.temporary.localPath(path)) : this.ask('remove', path, true);
  }

  async removeEmptyFolder(path: string): Promise<void> {
    return this.ask('remove', lasting(path), false);
  }

  temporaryFolder({ renameTo }: { renameTo?: string } = {}): Promise<string> {
    if (renameTo === undefined || isTemporary(renameTo)) return this.temporary.newFolder();
    return this.ask('stagingFolder', renameTo);
  }

  async setReplication(path: string, replication: number): Promise<void> {
    checkLayout({ replication });
    return this.ask('setReplication', lasting(path), replication);
  }

  async setMode(path: string, mode: number): Promise<void> {
    checkInteger('mode', mode, 0, 0o1777);
    return this.ask('setAttributes', lasting(path), { mode });
  }

  async setOwner(path: string, { owner, group }: { owner?: string; group?: string }): Promise<void> {
    return this.ask('setAttributes', lasting(path), { ...(owner && { owner }), ...(group && { group }) });
  }

  async setModified(path: string, modified: number): Promise<void> {
    return this.ask('setAttributes', lasting(path), { modified });
  }

  async checksum(path: string): Promise<FileChecksum> {
    const { hadoopChecksum } = require('./checksum') as typeof import('./checksum');
    const reader = await this.open(path);
    try {
      const { size, blockSize } = (await this.status(path)) as Required<DfsStatus>;
      return await hadoopChecksum(reader, size, blockSize);
    } finally {
      await reader.close();
    }
  }

  capacity(): Promise<Capacity> {
    return this.ask('capacity');
  }

  async homeFolder(): Promise<string> {
    return joinPath(ROOT, 'user', userName());
  }

  async allowSnapshots(folder: string, allowed: boolean): Promise<void> {
    return this.ask('allowSnapshots', lasting(folder), allowed);
  }

  async createSnapshot(folder: string, name: string): Promise<void> {
    return this.ask('createSnapshot', lasting(folder), name);
  }

  renameSnapshot(folder: string, from: string, to: string): Promise<void> {
    return this.ask('renameSnapshot', folder, from, to);
  }

  deleteSnapshot(folder: string, name: string): Promise<void> {
    return this.ask('deleteSnapshot', folder, name);
  }
}
