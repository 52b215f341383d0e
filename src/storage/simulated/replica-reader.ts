import { closeSync, openSync } from 'node:fs';
import { crc32 } from '@node-rs/crc32';
import { TsmrError } from '../../common/errors';
import { readFully } from '../local/disk';
import { blockName, type LocatedBlock, type Replica } from './records';

export const CHUNK_BYTES = 8192;

// Small enough to be summed while the read has left it in the processor's cache.
const STEP_BYTES = 256 * 1024;

const edge = new Uint8Array(CHUNK_BYTES);

export function unreadableBlock(path: string, id: number): TsmrError {
  return new TsmrError(
    'STORAGE',
    `Cannot read ${path}: block ${blockName(id)} has no good replica. ` +
      'Start any stopped DataNode (`tsmr datanode list`), or put the file again. `tsmr fsck /` lists all damage.',
  );
}

/**
 * Reads one block, and hands out only bytes that agree with its checksums. Since each checksum runs from the start of
 * the block, any range is verified in one pass, right in the caller's buffer.
 */
export class ReplicaReader {
  /** The nodes whose replica has failed a read. */
  readonly badNodes: Set<number> = new Set();
  private readonly replicas: Replica[];
  private readonly descriptors = new Map<number, number>();
  private readonly checksums: DataView;
  /** Where the last read ended, and the checksum up to there. It spares the next read the start of its chunk. */
  private verified = { end: 0, sum: 0 };

  constructor(
    readonly block: LocatedBlock,
    preferredNode?: number,
  ) {
    const rank = (replica: Replica): number => Number(replica.node !== preferredNode);
    this.replicas = block.replicas.toSorted((a, b) => rank(a) - rank(b));
    this.checksums = new DataView(block.checksums.buffer, block.checksums.byteOffset, block.checksums.length);
  }

  /** The node that reads go to first. */
  get node(): number | undefined {
    return this.replicas[0]?.node;
  }

  /** Fills `into`, which must not reach past the block. False, with `into` zeroed, if no replica has those bytes. */
  read(into: Uint8Array, position: number): boolean {
    // Replicas that are all damaged, but in different places, still make a whole chunk by chunk.
    const whole = this.inSteps(into, position, STEP_BYTES) || this.inSteps(into, position, CHUNK_BYTES);
    if (!whole) into.fill(0);
    return whole;
  }

  /** Passes the block's first `size` bytes to `take`, in a buffer that is reused. False if some are lost. */
  scan(take: (bytes: Uint8Array) => void, size: number = this.block.size): boolean {
    const buffer = Buffer.allocUnsafe(Math.min(size, STEP_BYTES));
    for (let position = 0; position < size; position += buffer.length) {
      const part = buffer.subarray(0, size - position);
      if (!this.read(part, position)) return false;
      take(part);
    }
    return true;
  }

  close(): void {
    for (const descriptor of this.descriptors.values()) closeSync(descriptor);
    this.descriptors.clear();
  }

  private inSteps(into: Uint8Array, position: number, step: number): boolean {
    for (let done = 0; done < into.length;) {
      const part = into.subarray(done, done + step - ((position + done) % CHUNK_BYTES));
      if (!this.readAnyReplica(part, position + done)) return false;
      done += part.length;
    }
    return true;
  }

  private readAnyReplica(into: Uint8Array, position: number): boolean {
    for (let tries = 0; tries < this.replicas.length; tries++) {
      if (this.readReplica(this.replicas[0], into, position)) return true;
      this.badNodes.add(this.replicas[0].node);
      this.replicas.push(this.replicas.shift() as Replica);
    }
    return false;
  }

  private readReplica({ node, file }: Replica, into: Uint8Array, position: number): boolean {
    try {
      const descriptor = this.descriptors.getOrInsertComputed(node, () => openSync(file, 'r'));
      const sumOf = (bytes: Uint8Array, from: number, before: number): number => {
        if (readFully(descriptor, bytes, from) < bytes.length) throw new RangeError('The replica is cut short.');
        return crc32(bytes, before);
      };
      const end = position + into.length;
      const chunkStart = position - (position % CHUNK_BYTES);
      const chunkEnd = Math.min(Math.ceil(end / CHUNK_BYTES) * CHUNK_BYTES, this.block.size);
      const before =
        position === this.verified.end
          ? this.verified.sum
          : sumOf(edge.subarray(0, position - chunkStart), chunkStart, this.sumUpTo(chunkStart));
      const sum = sumOf(into, position, before);
      if (sumOf(edge.subarray(0, chunkEnd - end), end, sum) !== this.sumUpTo(chunkEnd)) return false;
      this.verified = { end, sum };
      return true;
    } catch (error) {
      // Running out of descriptors says nothing about the replica.
      if ((error as NodeJS.ErrnoException).code === 'EMFILE') throw error;
      return false;
    }
  }

  private sumUpTo(chunkEnd: number): number {
    return chunkEnd === 0 ? 0 : this.checksums.getUint32(4 * (Math.ceil(chunkEnd / CHUNK_BYTES) - 1), true);
  }
}

/** `ReplicaReader.scan` over a block that is not open. */
export function scanBlock(block: LocatedBlock, take: (bytes: Uint8Array) => void, size?: number): boolean {
  const reader = new ReplicaReader(block);
  try {
    return reader.scan(take, size);
  } finally {
    reader.close();
  }
}
