import { alreadyExists, notAFile } from '../errors';
import type { FileWriter } from '../file-system';
import type { CreateOptions } from '../hadoop-file-system';
import { parentPath } from '../paths';
import { call, type Operation, startUpload, type Upload } from './client';
import { checkNewPath, existingFile, hiddenPath, makeFolder, move, remove, statusOf, truncate } from './entries';

const BUFFERED_BYTES = 4 * 1024 * 1024;

interface Steps {
  /** Just before the first byte is sent. */
  begin?(): Promise<void>;
  commit?(): Promise<void>;
  /** Takes back what was sent. */
  undo(): Promise<void>;
}

/** A small file is sent whole, which can be tried again. A large one is streamed. */
function sender(operation: Operation, { begin, commit, undo }: Steps): FileWriter {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let upload: Upload | undefined;
  let isSent = false;
  let isOver = false;
  const takeHeld = async (): Promise<Buffer> => {
    if (!isSent) await begin?.();
    const bytes = Buffer.concat(held);
    [held, heldBytes, isSent] = [[], 0, true];
    return bytes;
  };
  const abort = async (): Promise<void> => {
    if (isOver) return;
    isOver = true;
    // Ending the request in good order makes the DataNode give up its lease on the file.
    await upload?.finish().catch(() => {});
    if (isSent) await undo();
  };
  return {
    async write(bytes) {
      held.push(Buffer.from(bytes));
      heldBytes += bytes.length;
      if (heldBytes < BUFFERED_BYTES) return;
      const batch = await takeHeld();
      upload ??= await startUpload(operation);
      await upload.write(batch);
    },
    async close() {
      try {
        const rest = await takeHeld();
        if (upload && rest.length > 0) await upload.write(rest);
        await (upload ? upload.finish() : call(operation, rest));
        await commit?.();
        isOver = true;
      } catch (error) {
        await abort().catch(() => {});
        throw error;
      }
    },
    abort,
  };
}

export async function createFile(path: string, options: CreateOptions = {}): Promise<FileWriter> {
  const { overwrite = false, replication, blockSize } = options;
  checkNewPath(path);
  const replaced = await statusOf(path);
  if (replaced && !overwrite) throw alreadyExists(path);
  if (replaced?.isFolder) throw notAFile(path);
  if (!replaced) await makeFolder(parentPath(path));
  const unfinished = hiddenPath(parentPath(path));
  // A private file stays private when it is replaced.
  const parameters = { overwrite: true, replication, blocksize: blockSize, permission: replaced?.mode.toString(8) };
  return sender(
    { method: 'PUT', op: 'CREATE', path: unfinished, parameters },
    { commit: () => move(unfinished, path, overwrite), undo: () => remove(unfinished) },
  );
}

export async function appendToFile(path: string): Promise<FileWriter> {
  let { size } = await existingFile(path);
  // Others may append while the bytes are held, and an undo must not cut off theirs.
  const begin = async (): Promise<void> => {
    ({ size } = await existingFile(path));
  };
  return sender({ method: 'POST', op: 'APPEND', path }, { begin, undo: () => truncate(path, size) });
}
