import { notAFolder } from '../errors';
import { hasEnded } from '../owner';
import { baseName, parentPath } from '../paths';
import { credentialsOf } from './credentials';
import { checkNewPath, HIDDEN_PREFIX, hiddenPath, listFolder, makeFolder, remove, statusOf } from './entries';

const swept = new Set<string>();
const owned = new Set<string>();

async function nearestFolderAbove(path: string): Promise<string> {
  const parent = parentPath(path);
  const status = await statusOf(parent);
  if (status && !status.isFolder) throw notAFolder(parent);
  return status ? parent : nearestFolderAbove(parent);
}

/** Removes what ended processes of this machine have left in `folder`. What resists is left for the next sweep. */
async function sweep(folder: string): Promise<void> {
  if (swept.has(folder)) return;
  swept.add(folder);
  for (const { path } of await listFolder(folder)) {
    const name = baseName(path);
    const isLeft = name.startsWith(HIDDEN_PREFIX) && hasEnded(name.slice(HIDDEN_PREFIX.length, name.lastIndexOf('-')));
    if (isLeft) await remove(path).catch(() => {});
  }
}

function removeOwned(): void {
  for (const path of owned) remove(path).catch(() => {});
  owned.clear();
}

/** The folder was removed or renamed. */
export function disown(path: string): void {
  owned.delete(path);
}

async function scratchRoot(origin: string): Promise<string> {
  const root = `${origin}/tmp/tsmr-${credentialsOf(origin).user}`;
  // Missing parents would get the same mode, and a private /tmp locks every other user out.
  await makeFolder(parentPath(root), '1777');
  await makeFolder(root, '700');
  return root;
}

/** A folder to be renamed lies beside its destination, since HDFS renames nothing across zones or mounts. */
export async function temporaryFolder(origin: string, renameTo: string | undefined): Promise<string> {
  if (renameTo !== undefined) checkNewPath(renameTo);
  const parent = await (renameTo === undefined ? scratchRoot(origin) : nearestFolderAbove(renameTo));
  await sweep(parent);
  const folder = hiddenPath(parent);
  await makeFolder(folder);
  if (!process.listeners('beforeExit').includes(removeOwned)) process.on('beforeExit', removeOwned);
  owned.add(folder);
  return folder;
}
