import { checkOptionNames } from '../../common/options';
import { notAFolder } from '../errors';
import type { Capacity, HadoopFileSystem } from '../hadoop-file-system';
import { callFor, type Operation } from './client';
import { useSettings, type WebHdfsSettings } from './credentials';
import { change, existing, existingFile, listFolder, makeFolder, remove, rename, statusOf, truncate } from './entries';
import { openFile } from './reader';
import { disown, temporaryFolder } from './temporary';
import { appendToFile, createFile } from './writer';

export type { WebHdfsSettings };

interface RemoteSummary {
  readonly directoryCount: number;
  readonly fileCount: number;
  readonly length: number;
  readonly spaceConsumed: number;
}

interface RemoteChecksum {
  readonly algorithm: string;
  readonly bytes: string;
  readonly length: number;
}

const get = <Answer>(name: string, op: string, path: string): Promise<Answer> =>
  callFor(name, { method: 'GET', op, path });
const put = (op: string, path: string, parameters?: Operation['parameters']): Promise<void> =>
  change({ method: 'PUT', op, path, parameters });

/** A real HDFS, through its REST interface. `origin` is `webhdfs://host:port`, or `swebhdfs://host:port` for HTTPS. */
export function webHdfs(origin: string, settings: WebHdfsSettings = {}): HadoopFileSystem {
  checkOptionNames('A WebHDFS file system', settings, ['user', 'tokenFile', 'caFile']);
  useSettings(origin, settings);
  return {
    status: statusOf,
    list: listFolder,
    open: openFile,
    create: createFile,
    append: appendToFile,
    makeFolder: (path) => makeFolder(path),
    temporaryFolder: (options) => temporaryFolder(origin, options?.renameTo),
    async rename(from, to, options) {
      await rename(from, to, options?.overwrite ?? false);
      disown(from);
    },
    async remove(path) {
      if (await statusOf(path)) await remove(path);
      disown(path);
    },
    async removeEmptyFolder(path) {
      if (!(await existing(path)).isFolder) throw notAFolder(path);
      await remove(path, false);
    },
    async truncate(path, size) {
      await existingFile(path);
      await truncate(path, size);
    },
    async setReplication(path, replication) {
      await existingFile(path);
      await put('SETREPLICATION', path, { replication });
    },
    setMode: (path, mode) => put('SETPERMISSION', path, { permission: mode.toString(8) }),
    setOwner: (path, { owner, group }) => put('SETOWNER', path, { owner, group }),
    setModified: (path, modified) => put('SETTIMES', path, { modificationtime: modified }),
    async checksum(path) {
      await existingFile(path);
      const { algorithm, bytes, length } = await get<RemoteChecksum>('FileChecksum', 'GETFILECHECKSUM', path);
      // The server sends its whole buffer, which is longer than the checksum.
      return { algorithm, hex: bytes.slice(0, 2 * length) };
    },
    async summary(path) {
      const totals = await get<RemoteSummary>('ContentSummary', 'GETCONTENTSUMMARY', path);
      const { directoryCount: folders, fileCount: files, length: bytes, spaceConsumed: bytesWithReplicas } = totals;
      return { folders, files, bytes, bytesWithReplicas };
    },
    async capacity() {
      const { capacity, used, remaining } = await get<Capacity>('FsStatus', 'GETSTATUS', `${origin}/`);
      return { capacity, used, remaining };
    },
    homeFolder: async () => origin + (await get<string>('Path', 'GETHOMEDIRECTORY', `${origin}/`)),
    allowSnapshots: (folder, allowed) => put(allowed ? 'ALLOWSNAPSHOT' : 'DISALLOWSNAPSHOT', folder),
    createSnapshot: (folder, name) => put('CREATESNAPSHOT', folder, { snapshotname: name }),
    renameSnapshot: (folder, from, to) => put('RENAMESNAPSHOT', folder, { oldsnapshotname: from, snapshotname: to }),
    deleteSnapshot: (path, name) =>
      change({ method: 'DELETE', op: 'DELETESNAPSHOT', path, parameters: { snapshotname: name } }),
  };
}
