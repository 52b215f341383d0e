import { homedir } from 'node:os';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TsmrError } from '../common/errors';
import { badOption } from '../common/options';
import { chosenFileSystem } from './choice';

const URI = /^([a-z][a-z\d+.-]+):\/\/([^/]*)(.*)$/is;

/** A URI cut into `hdfs://` or `webhdfs://host:port`, and the absolute path after it. Nothing is percent-encoded. */
export interface UriParts {
  readonly origin: string;
  readonly path: string;
}

/** `null` for a local path. */
export function splitUri(path: string): UriParts | null {
  const match = URI.exec(path);
  return match && { origin: `${match[1].toLowerCase()}://${match[2]}`, path: match[3] || '/' };
}

/** For a path that is known to be a URI. */
export const partsOf = (path: string): UriParts => splitUri(path) as UriParts;

function checkOrigin(origin: string): void {
  if (origin === 'hdfs://' || /^s?webhdfs:\/\/./.test(origin)) return;
  const [scheme, host] = origin.replace(/\/\/.*@/s, '//').split('://');
  throw new TsmrError(
    'BAD_ARGUMENT',
    scheme === 'hdfs'
      ? `hdfs://${host} names a host. Write hdfs:///${host} with three slashes for the configured file system, ` +
          'or webhdfs://host:port/path for a real cluster.'
      : `Cannot open ${scheme}://${host}. A path is a local one, hdfs:///path or webhdfs://host:port/path.`,
  );
}

/** An absolute local path, or a URI without `.`, `..` or a closing slash. A URI never leads above its root. */
export function resolvePath(userPath: string): string {
  if (typeof userPath !== 'string' || userPath === '' || userPath.includes('\0')) {
    throw badOption('path', userPath, 'the name of a file or folder');
  }
  if (/^file:\//i.test(userPath)) return resolve(fileURLToPath(userPath.replace(/[?#]/g, encodeURIComponent)));
  const uri = splitUri(userPath.replace(/^hdfs:\/(?!\/)/i, 'hdfs:///'));
  if (!uri) return resolve(userPath.replace(/^~(?=$|[/\\])/, homedir));
  checkOrigin(uri.origin);
  const chosen = chosenFileSystem();
  return (uri.origin === 'hdfs://' && 'url' in chosen ? chosen.url : uri.origin) + posix.resolve('/', uri.path);
}

export function resolveLocal(userPath: string): string {
  const path = resolvePath(userPath);
  if (splitUri(path)) throw badOption('path', userPath, 'on the local disk');
  return path;
}

export function joinPath(folder: string, ...names: string[]): string {
  const uri = splitUri(folder);
  return uri ? uri.origin + posix.join(uri.path, ...names) : join(folder, ...names);
}

/** Empty for a root. */
export function baseName(path: string): string {
  const uri = splitUri(path);
  return uri ? posix.basename(uri.path) : basename(path);
}

/** A root is its own parent. */
export function parentPath(path: string): string {
  const uri = splitUri(path);
  return uri ? uri.origin + posix.dirname(uri.path) : dirname(path);
}

/** Whether a resolved path is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(joinPath(folder, '_').slice(0, -1));
}
