import { TsmrError } from '../../common/errors';
import type { FileReader, ReadOptions } from '../file-system';
import type { AskNameNode } from './channel';
import type { OpenedFile } from './name-node';
import type { LocatedBlock } from './records';
import { ReplicaReader, unreadableBlock } from './replica-reader';

const COUNTERS = 'File System Counters';

/** Reads a file as it was when it was opened. */
export class SimulatedReader implements FileReader {
  private current: ReplicaReader | undefined;
  private readonly localNode: number | undefined;

  constructor(
    private readonly ask: AskNameNode,
    private readonly path: string,
    private readonly file: OpenedFile,
    private readonly options: ReadOptions,
  ) {
    this.localNode = file.runningNodes[(options.task ?? 0) % file.runningNodes.length];
  }

  async read(into: Uint8Array, position: number): Promise<number> {
    const { size, blockSize, blocks, firstBlock } = this.file;
    const total = Math.max(0, Math.min(into.length, size - position));
    for (let done = 0; done < total;) {
      const id = blocks[Math.floor((position + done) / blockSize)];
      const offset = (position + done) % blockSize;
      const part = into.subarray(done, Math.min(total, done + blockSize - offset));
      let reader = this.current;
      if (reader?.block.id !== id) reader = this.switchTo(id === firstBlock?.id ? firstBlock : await this.locate(id));
      // The replicas may have moved since the NameNode named them.
      if (!reader.read(part, offset)) {
        reader = this.switchTo(await this.locate(id));
        if (!reader.read(part, offset)) throw unreadableBlock(this.path, id);
      }
      if (reader.badNodes.size > 0) await this.repair(reader);
      done += part.length;
    }
    this.options.count?.(COUNTERS, 'HDFS: Number of bytes read', total);
    return total;
  }

  async close(): Promise<void> {
    this.current?.close();
  }

  private async locate(id: number): Promise<LocatedBlock> {
    const block = await this.ask('locate', id);
    if (!block) throw new TsmrError('NOT_FOUND', `${this.path} was removed or replaced while it was being read.`);
    return block;
  }

  private switchTo(block: LocatedBlock): ReplicaReader {
    this.current?.close();
    this.current = new ReplicaReader(block, this.localNode);
    const place = this.current.node === this.localNode ? 'local' : 'remote';
    this.options.count?.(COUNTERS, `HDFS: Number of ${place} replica reads`, 1);
    return this.current;
  }

  private async repair(reader: ReplicaReader): Promise<void> {
    this.options.count?.(COUNTERS, 'HDFS: Number of bad replicas met', reader.badNodes.size);
    reader.badNodes.clear();
    // Its descriptors would go on reading the files that the repair replaces.
    reader.close();
    // The read has succeeded. A repair that cannot be written, as on a full disk, is left for fsck to show.
    await this.ask('repairBlock', reader.block.id).catch(() => {});
  }
}
