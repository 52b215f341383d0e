import { fill } from '../storage/dfs/bytes';
import { resolvePath } from '../storage/paths';
import { fileSystemOf } from '../storage/registry';

/** Writes the file whole or not at all, on any file system, and returns its full path. */
export async function saveText(userPath: string, text: string, overwrite?: boolean): Promise<string> {
  const path = resolvePath(userPath);
  await fill(await fileSystemOf(path).create(path, { overwrite }), [Buffer.from(text)]);
  return path;
}
