import { join } from 'node:path';
import { diskError } from '../errors';
import type { FileWriter } from '../file-system';
import { localDisk } from '../local/local-disk';
import type { AskNameNode } from './channel';
import type { NewFile } from './name-node';
import type { WrittenBlock } from './records';
import { ReplicaWriter } from './replica-writer';

const FLUSH_STEP_BYTES = 2 ** 23;

/** Writes blocks to the DataNodes, and names them as a file in one transaction at the end. */
export class SimulatedWriter implements FileWriter {
  private readonly allocated: number[] = [];
  private readonly written: WrittenBlock[] = [];
  private current: ReplicaWriter | undefined;
  /** What has been written so far, on its way to the disk. */
  private flushing: Promise<void> = Promise.resolve();
  private failure: unknown;

  constructor(
    private readonly ask: AskNameNode,
    private readonly path: string,
    private readonly file: NewFile,
  ) {}

  write(bytes: Uint8Array): Promise<void> {
    return this.orAbort(async () => {
      for (let done = 0; done < bytes.length;) {
        this.current ??= await this.startBlock();
        const part = bytes.subarray(done, done + this.file.blockSize - this.current.size);
        this.current.write(part);
        done += part.length;
        if (this.current.size === this.file.blockSize) await this.finishBlock();
        else if (this.current.size % FLUSH_STEP_BYTES < part.length) this.flushAhead(this.current);
      }
    });
  }

  close(): Promise<void> {
    return this.orAbort(async () => {
      await this.finishBlock();
      await this.flushing;
      await this.ask('commitFile', this.path, this.file, this.written);
    });
  }

  async abort(): Promise<void> {
    await this.flushing.catch(() => {});
    this.current?.abort();
    // What cannot be cleared now is cleared when this process ends.
    await this.ask('abandon', this.allocated.splice(0)).catch(() => {});
  }

  private async startBlock(): Promise<ReplicaWriter> {
    const placement = await this.ask('allocate', this.path);
    this.allocated.push(placement.id);
    return new ReplicaWriter(placement, this.file.replication);
  }

  /** Keeps the disk busy while the rest of the block is written, so that little is left to wait for at its end. */
  private flushAhead(block: ReplicaWriter): void {
    this.flushing = this.flushing.then(() => block.flush());
    this.flushing.catch(() => {});
  }

  private async finishBlock(): Promise<void> {
    await this.flushing;
    const block = this.current;
    if (!block) return;
    this.current = undefined;
    this.flushing = block
      .flush()
      .then(() => void this.written.push(block.finish()))
      .finally(() => block.abort());
    // Its failure comes out of the next call that waits for it.
    this.flushing.catch(() => {});
  }

  private async orAbort(step: () => Promise<void>): Promise<void> {
    if (this.failure) throw this.failure;
    try {
      await step();
    } catch (error) {
      this.failure = diskError(error, 'write', this.path);
      await this.abort();
      throw this.failure;
    }
  }
}

/** Gathers the bytes in a local file, which the NameNode then appends in one transaction. */
export async function appendingWriter(ask: AskNameNode, path: string): Promise<FileWriter> {
  const folder = await localDisk.temporaryFolder();
  const spool = join(folder, 'appended');
  const writer = await localDisk.create(spool);
  const abort = (): Promise<void> => writer.abort().then(() => localDisk.remove(folder));
  return {
    write: (bytes) => writer.write(bytes),
    close: () =>
      writer
        .close()
        .then(() => ask('append', path, spool))
        .finally(abort),
    abort,
  };
}
