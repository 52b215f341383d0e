import { getSystemErrorMap } from 'node:util';
import { TsmrError } from '../common/errors';

export function notFound(path: string): TsmrError {
  return new TsmrError('NOT_FOUND', `There is no file or folder ${path}.`);
}

export function alreadyExists(path: string): TsmrError {
  return new TsmrError('ALREADY_EXISTS', `${path} already exists. Choose another name, or set \`overwrite\`.`);
}

export function notAFile(path: string): TsmrError {
  return new TsmrError('BAD_ARGUMENT', `${path} is a folder, not a file.`);
}

export function notAFolder(path: string): TsmrError {
  return new TsmrError('BAD_ARGUMENT', `${path} is a file, not a folder.`);
}

/** Words a failure of the operating system, such as a full disk. Any other error comes back as it is. */
export function diskError(error: unknown, action: string, path: string): unknown {
  const { errno, code } = error as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  if (code === 'ENOENT' && action === 'read') return notFound(path);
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
