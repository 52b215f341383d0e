import { closeSync, openSync, statSync } from 'node:fs';
import { TsmrError } from '../../common/errors';
import { readFully } from '../local/disk';
import type { BlockMap } from './block-map';
import { replicaState } from './healer';
import type { Namespace } from './namespace';
import type { Block, FileEntry } from './records';
import { scanBlock, unreadableBlock } from './replica-reader';
import { type Placement, ReplicaWriter } from './replica-writer';
import type { Store } from './store';

const COPY_BYTES = 2 ** 20;

/**
 * Appends and truncates. Each runs whole under the store's write lock, so that no lease is needed, none can be left
 * behind, and appends from several processes take turns.
 */
export class Resizer {
  constructor(
    private readonly store: Store,
    private readonly namespace: Namespace,
    private readonly blocks: BlockMap,
  ) {}

  /** `spool` is a local file with the bytes to add. */
  append(path: string, spool: string): void {
    const added = statSync(spool).size;
    const newBlocks = Math.ceil(added / this.namespace.file(path).entry.blockSize) + 1;
    if (added === 0) return;
    const descriptor = openSync(spool, 'r');
    try {
      this.resize(path, newBlocks, (file) => file.size, { descriptor, size: added });
    } finally {
      closeSync(descriptor);
    }
  }

  truncate(path: string, size: number): void {
    this.resize(path, 1, (file) => {
      if (size <= file.size) return size;
      throw new TsmrError('BAD_ARGUMENT', `Cannot truncate ${path} to ${size} bytes: it has only ${file.size}.`);
    });
  }

  private resize(path: string, mostBlocks: number, keptOf: (file: FileEntry) => number, added?: Spool): void {
    const places = this.store.write(() => Array.from({ length: mostBlocks }, () => this.blocks.allocate(path)));
    let unused: number[] = [];
    try {
      unused = this.store.write(() => {
        const slot = this.namespace.file(path);
        const kept = keptOf(slot.entry);
        if (kept === slot.entry.size && !added) return [];
        const blocks = this.writeEnd(path, slot.entry, kept, [...places], added);
        this.namespace.update(slot, { blocks, size: kept + (added?.size ?? 0), modified: Date.now() });
        return this.blocks.release(slot.entry.blocks.filter((id, index) => blocks[index] !== id));
      });
    } finally {
      this.blocks.purge([...unused, ...places.map(({ id }) => id)]);
    }
  }

  /** Returns the blocks of a file that has its first `kept` bytes, and then those of the spool. */
  private writeEnd(path: string, file: FileEntry, kept: number, places: Placement[], added?: Spool): number[] {
    const ids = file.blocks.slice(0, Math.floor(kept / file.blockSize));
    const buffer = Buffer.allocUnsafe(Math.min(COPY_BYTES, added?.size ?? 0));
    let tail = kept % file.blockSize > 0 ? this.blocks.get(file.blocks[ids.length]) : null;
    for (let done = 0; tail || done < (added?.size ?? 0); tail = null) {
      const inPlace = tail && added && this.canGrow(tail) ? this.blocks.locate(tail) : undefined;
      const place = inPlace ?? places.shift();
      if (!place) throw new TsmrError('STORAGE', `Cannot append to ${path}: it was replaced meanwhile. Try again.`);
      const writer = new ReplicaWriter(place, inPlace?.replicas.length ?? file.replication, inPlace);
      try {
        const copy = (bytes: Uint8Array): void => writer.write(bytes);
        if (tail && !inPlace && !scanBlock(this.blocks.locate(tail), copy, kept % file.blockSize)) {
          throw unreadableBlock(path, tail.id);
        }
        while (added && done < added.size && writer.size < file.blockSize) {
          const part = buffer.subarray(0, Math.min(added.size - done, file.blockSize - writer.size));
          if (readFully(added.descriptor, part, done) < part.length) throw new RangeError('The spool has shrunk.');
          writer.write(part);
          done += part.length;
        }
        if (inPlace) this.blocks.update(place.id, writer.finish());
        else this.blocks.adopt(writer.finish(), file.replication, path);
      } finally {
        writer.abort();
      }
      ids.push(place.id);
    }
    return ids;
  }

  /** A replica that missed an append would be stale, so a block grows in place only when all of them are at hand. */
  private canGrow(block: Block): boolean {
    const located = this.blocks.locate(block);
    return (
      located.replicas.filter((each) => replicaState(located, each, false) === 'good').length === block.nodes.length
    );
  }
}

interface Spool {
  readonly descriptor: number;
  readonly size: number;
}
