import { randomUUID } from 'node:crypto';
import { closeSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onDisk } from '../../storage/errors';
import { readFully, writeFully } from '../../storage/local/disk';

/** Where some bytes were spilled. */
export interface Extent {
  readonly path: string;
  readonly position: number;
  readonly length: number;
}

/** A scratch file that is appended to. It is made on first use. */
export class SpillFile {
  private readonly path: string;
  private descriptor: number | undefined;
  private size = 0;

  constructor(folder: string) {
    this.path = join(folder, `spill-${randomUUID()}`);
  }

  append(bytes: Uint8Array): Extent {
    onDisk('write', this.path, () => {
      this.descriptor ??= openSync(this.path, 'wx', 0o600);
      writeFully(this.descriptor, bytes);
    });
    const extent = { path: this.path, position: this.size, length: bytes.length };
    this.size += bytes.length;
    return extent;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  remove(): void {
    this.close();
    if (this.size > 0) rmSync(this.path, { force: true });
  }
}

export function readExtent({ path, position, length }: Extent): Uint8Array {
  return onDisk('read', path, () => {
    const bytes = Buffer.allocUnsafeSlow(length);
    const descriptor = openSync(path, 'r');
    try {
      if (readFully(descriptor, bytes, position) < length) throw new Error(`${path} was cut short.`);
      return bytes;
    } finally {
      closeSync(descriptor);
    }
  });
}
