import { closeSync, fdatasync, fsyncSync, openSync, readSync, writeSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';

export const flushFile: (descriptor: number) => Promise<void> = promisify(fdatasync);

/** Makes a folder's entries survive a power cut. Windows has no such call, and needs none. */
export function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

const pendingFlushes = new Map<string, Promise<void>>();

/** Like `flushFolder`. All who ask in one turn share a flush, which starts after the last of them has asked. */
export function flushFolderSoon(folder: string): Promise<void> {
  const flushed =
    pendingFlushes.get(folder) ??
    nextTurn().then(() => {
      pendingFlushes.delete(folder);
      flushFolder(folder);
    });
  pendingFlushes.set(folder, flushed);
  return flushed;
}

// One system call moves less than 2 GiB.
const LARGEST_READ = 2 ** 30;

/** Returns less than `into.length` only at the end of the file. */
export function readFully(descriptor: number, into: Uint8Array, position: number): number {
  let done = 0;
  while (done < into.length) {
    const count = readSync(descriptor, into, done, Math.min(into.length - done, LARGEST_READ), position + done);
    if (count === 0) break;
    done += count;
  }
  return done;
}

// Linux caches a write in pages as large as the call. Large free pages are the ones that a virtual machine has handed
// back to its host, and getting them again costs several times as much as the write itself.
const LARGEST_WRITE = 2 ** 16;

export function writeFully(descriptor: number, bytes: Uint8Array, position?: number): void {
  for (let done = 0; done < bytes.length;) {
    const at = position === undefined ? null : position + done;
    done += writeSync(descriptor, bytes, done, Math.min(bytes.length - done, LARGEST_WRITE), at);
  }
}
