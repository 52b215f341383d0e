import { closeSync, fdatasyncSync, ftruncateSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from '@node-rs/crc32';
import { flushFile, flushFolder, flushFolderSoon, writeFully } from '../local/disk';
import type { BlockContent, Replica, WrittenBlock } from './records';
import { CHUNK_BYTES } from './replica-reader';

/** A block's id, and where its replicas may go, best first. */
export interface Placement {
  readonly id: number;
  readonly replicas: readonly Replica[];
}

const EMPTY: BlockContent = { size: 0, checksums: new Uint8Array() };

/** Writes the replicas of one block, or adds to those that hold `start`. */
export class ReplicaWriter {
  size: number;
  private readonly targets: (Replica & { descriptor: number })[] = [];
  private readonly sums: number[];
  private flushedSize = -1;

  /** A node whose folder is out of reach is passed over, as long as one replica can be written. */
  constructor(
    private readonly placement: Placement,
    replication: number,
    private readonly start: BlockContent = EMPTY,
  ) {
    let failure: unknown;
    for (const replica of placement.replicas) {
      if (this.targets.length === replication) break;
      try {
        mkdirSync(dirname(replica.file), { recursive: true, mode: 0o700 });
        this.targets.push({ ...replica, descriptor: openSync(replica.file, start === EMPTY ? 'w' : 'r+', 0o600) });
      } catch (error) {
        failure = error;
      }
    }
    if (this.targets.length === 0) throw failure;
    const sums = Buffer.from(start.checksums);
    this.sums = Array.from({ length: sums.length / 4 }, (_, chunk) => sums.readUInt32LE(4 * chunk));
    this.size = start.size;
  }

  write(bytes: Uint8Array): void {
    for (const { descriptor } of this.targets) writeFully(descriptor, bytes, this.size);
    for (let done = 0; done < bytes.length;) {
      const part = bytes.subarray(done, done + CHUNK_BYTES - (this.size % CHUNK_BYTES));
      this.sums[Math.floor(this.size / CHUNK_BYTES)] = crc32(part, this.sums.at(-1) ?? 0);
      this.size += part.length;
      done += part.length;
    }
  }

  /** Does the waiting of `finish` ahead of it, off this thread. */
  async flush(): Promise<void> {
    const { size } = this;
    if (size === this.flushedSize) return;
    const flushes = this.targets.flatMap(({ descriptor, file }) => [
      flushFile(descriptor),
      flushFolderSoon(dirname(file)),
    ]);
    const outcomes = await Promise.allSettled(flushes);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    this.flushedSize = size;
  }

  /** Returns once the replicas would survive a power cut. */
  finish(): WrittenBlock {
    for (const { descriptor, file } of this.targets) {
      // An append that crashed may have left bytes past the end.
      if (this.start !== EMPTY) ftruncateSync(descriptor, this.size);
      else if (this.flushedSize === this.size) continue;
      fdatasyncSync(descriptor);
      flushFolder(dirname(file));
    }
    const checksums = Buffer.alloc(4 * this.sums.length);
    for (const [chunk, sum] of this.sums.entries()) checksums.writeUInt32LE(sum, 4 * chunk);
    const nodes = this.targets.map((target) => target.node);
    for (const { descriptor } of this.targets.splice(0)) closeSync(descriptor);
    return { id: this.placement.id, size: this.size, checksums, nodes };
  }

  /** Gives back the space that was written to. Does nothing after `finish`. */
  abort(): void {
    for (const { descriptor } of this.targets.splice(0)) {
      try {
        ftruncateSync(descriptor, this.start.size);
      } finally {
        closeSync(descriptor);
      }
    }
  }
}
