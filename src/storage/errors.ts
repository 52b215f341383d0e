import { getSystemErrorMap } from 'node:util';
import { type ErrorCode, TsmrError } from '../common/errors';

/** `reason` is the wording of `hadoop fs`, which `tsmr fs` prints in place of the message. */
export class PathError extends TsmrError {
  constructor(
    code: ErrorCode,
    message: string,
    readonly path: string,
    readonly reason: string,
  ) {
    super(code, message);
  }
}

export function notFound(path: string): PathError {
  return new PathError('NOT_FOUND', `There is no file or folder ${path}.`, path, 'No such file or directory');
}

export function alreadyExists(path: string): PathError {
  const message = `${path} already exists. Choose another name, or set \`overwrite\`.`;
  return new PathError('ALREADY_EXISTS', message, path, 'File exists');
}

export function notAFile(path: string, wayOut: string = ''): PathError {
  return new PathError('BAD_ARGUMENT', `${path} is a folder, not a file. ${wayOut}`.trim(), path, 'Is a directory');
}

export function notAFolder(path: string): PathError {
  return new PathError('BAD_ARGUMENT', `${path} is a file, not a folder.`, path, 'Is not a directory');
}

export function notEmpty(path: string): PathError {
  return new PathError('BAD_ARGUMENT', `${path} is not empty.`, path, 'Directory is not empty');
}

export function insideItself(from: string, to: string): TsmrError {
  return new TsmrError('BAD_ARGUMENT', `Cannot move or copy ${from} to ${to}: one lies inside the other.`);
}

/** Words a failure of the operating system, such as a full disk. Any other error comes back as it is. */
export function diskError(error: unknown, action: string, path: string): unknown {
  const { errno, code } = error as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  if (code === 'ENOENT' && action === 'read') return notFound(path);
  if (code === 'EISDIR' && action === 'read') return notAFile(path);
  const reason = getSystemErrorMap().get(errno)?.[1] ?? code;
  return new TsmrError('STORAGE', `Cannot ${action} ${path}: ${reason}.`, { cause: error });
}

export function onDisk<Result>(action: string, path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw diskError(error, action, path);
  }
}
