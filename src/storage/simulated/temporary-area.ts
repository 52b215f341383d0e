import { join, relative, sep } from 'node:path';
import type { FileReader, FileStatus, FileWriter } from '../file-system';
import type { ContentSummary, DfsStatus } from '../hadoop-file-system';
import { localDisk } from '../local/local-disk';
import { SUPERGROUP, userName } from '../user';
import { DEFAULT_BLOCK_SIZE } from './options';
import { TEMPORARY } from './roots';

export function isTemporary(path: string): boolean {
  return path === TEMPORARY || path.startsWith(`${TEMPORARY}/`);
}

/**
 * Shows the scratch folders of the local disk as part of the simulated HDFS. A temporary dataset thus has one copy,
 * costs no transaction and no flush, and outlasts any DataNode.
 */
export class TemporaryArea {
  constructor(private readonly root: string) {}

  localPath(path: string): string {
    return join(this.root, path.slice(TEMPORARY.length + 1).replaceAll('\\', '_'));
  }

  async newFolder(): Promise<string> {
    return this.uriOf(await localDisk.temporaryFolder());
  }

  async status(path: string): Promise<DfsStatus | null> {
    const status = await localDisk.status(this.localPath(path));
    return status && this.dress(status);
  }

  async list(path: string): Promise<DfsStatus[]> {
    return (await localDisk.list(this.localPath(path))).map((status) => this.dress(status));
  }

  open(path: string): Promise<FileReader> {
    return localDisk.open(this.localPath(path));
  }

  create(path: string, overwrite: boolean): Promise<FileWriter> {
    return localDisk.create(this.localPath(path), { overwrite });
  }

  async summary(path: string): Promise<ContentSummary> {
    const status = await this.status(path);
    const entries = status?.isFolder === false ? [status] : await this.list(path);
    let [folders, files, bytes] = [Number(status?.isFolder), 0, 0];
    for (const entry of entries) {
      const part = entry.isFolder ? await this.summary(entry.path) : { folders: 0, files: 1, bytes: entry.size };
      [folders, files, bytes] = [folders + part.folders, files + part.files, bytes + part.bytes];
    }
    return { folders, files, bytes, bytesWithReplicas: bytes };
  }

  private uriOf(localPath: string): string {
    return [TEMPORARY, ...relative(this.root, localPath).split(sep).filter(Boolean)].join('/');
  }

  private dress(status: FileStatus): DfsStatus {
    const layout = status.isFolder
      ? { mode: 0o700, replication: 0 }
      : { mode: 0o600, replication: 1, blockSize: DEFAULT_BLOCK_SIZE };
    return { ...status, path: this.uriOf(status.path), owner: userName(), group: SUPERGROUP, ...layout };
  }
}
