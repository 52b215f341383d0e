import { TsmrError } from '../common/errors';
import { suggest } from '../common/suggest';
import type { FileStatus, FileSystem } from './file-system';
import { byPath, glob, isGlob } from './glob';
import { baseName, joinPath, parentPath, resolvePath } from './paths';
import { fileSystemOf } from './registry';

/** Hadoop's hidden names, and what Windows and Excel leave in a folder. */
function isHidden(name: string): boolean {
  return /^(?:[_.]|~\$|thumbs\.db$|desktop\.ini$)/i.test(name);
}

async function addFiles(fileSystem: FileSystem, entry: FileStatus, files: Map<string, FileStatus>): Promise<void> {
  if (entry.isFolder) {
    for (const child of await fileSystem.list(entry.path)) {
      if (!isHidden(baseName(child.path))) await addFiles(fileSystem, child, files);
    }
  } else if (entry.size > 0 || (await fileSystem.status(entry.path))) {
    files.set(entry.path, entry);
  } else {
    throw new TsmrError('NOT_FOUND', `${entry.path} is a broken link, or its name is not UTF-8. Repair or remove it.`);
  }
}

/** Points at the first name along the path that is not there. */
async function nothingAt(fileSystem: FileSystem, path: string): Promise<TsmrError> {
  let missing = path;
  while (missing !== parentPath(missing) && !(await fileSystem.status(parentPath(missing)))) {
    missing = parentPath(missing);
  }
  const folder = parentPath(missing);
  const entries = await fileSystem.list(folder).catch(() => []);
  const lacksFolder = missing !== path && !isGlob(missing);
  const names = entries
    .filter((entry) => entry.isFolder || !lacksFolder)
    .map((entry) => baseName(entry.path))
    .filter((name) => !isHidden(name));
  const problem = isGlob(path) ? `No file matches ${path}.` : `There is no file or folder ${path}.`;
  const cause = lacksFolder ? ` There is no folder ${missing}.` : '';
  const hint = names.length > 0 ? ` In ${folder}: ${suggest(baseName(missing), names)}` : '';
  return new TsmrError('NOT_FOUND', problem + cause + hint);
}

/**
 * The files of a file, folder or glob, sorted by path. Folders are read recursively, without their `_` and `.` names.
 * The answer is empty only for the output of a job that emitted nothing.
 */
export async function expandInput(userPath: string): Promise<FileStatus[]> {
  const path = resolvePath(userPath);
  const fileSystem = fileSystemOf(path);
  const matches = await glob(fileSystem, path, { deep: true, skips: isHidden });
  if (matches.length === 0) throw await nothingAt(fileSystem, path);

  const files = new Map<string, FileStatus>();
  for (const match of matches) await addFiles(fileSystem, match, files);
  if (files.size === 0 && !(await fileSystem.status(joinPath(matches[0].path, '_SUCCESS')))) {
    throw new TsmrError(
      'NOT_FOUND',
      `There are no files in ${path}. Names that start with _ or . are skipped; give such a file by its own path.`,
    );
  }
  return [...files.values()].sort(byPath);
}
