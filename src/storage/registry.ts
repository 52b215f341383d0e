import { TsmrError } from '../common/errors';
import type { FileSystem } from './file-system';
import { localDisk } from './local/local-disk';
import { splitUri } from './paths';

/** Plain data, which the engine hands to every task. */
export interface StorageSettings {
  readonly fileSystem?: unknown;
}

let settings: StorageSettings = {};

export function storageSettings(): StorageSettings {
  return settings;
}

export function configureStorage(changes: StorageSettings): void {
  settings = { ...settings, ...changes };
}

/** `path` is one that `resolvePath` returned. */
export function fileSystemOf(path: string): FileSystem {
  if (!splitUri(path)) return localDisk;
  throw new TsmrError('STORAGE', `No file system is set up for ${path}.`);
}
