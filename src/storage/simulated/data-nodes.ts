import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { TsmrError } from '../../common/errors';
import { onDisk } from '../errors';
import { DEFAULT_NODES, MOST_NODES } from './options';
import { blockName, type DataNode, type Replica } from './records';
import type { Store } from './store';

/** The table of DataNodes. Each is a folder of block files. */
export class DataNodes {
  constructor(private readonly store: Store) {}

  all(): DataNode[] {
    return Array.from(this.store.nodes.getRange(), ({ value }) => value);
  }

  running(): DataNode[] {
    return this.all().filter((node) => node.running);
  }

  get(id: number): DataNode {
    const nodes = this.all();
    const node = nodes.find((each) => each.id === id);
    if (!node) throw new TsmrError('NOT_FOUND', `There is no DataNode ${id}. They are numbered 1 to ${nodes.length}.`);
    return node;
  }

  folderOf(node: DataNode): string {
    return resolve(this.store.folder, node.folder);
  }

  blockFolder(node: DataNode): string {
    return join(this.folderOf(node), this.store.pool);
  }

  replica(node: DataNode, block: number): Replica {
    return { node: node.id, file: join(this.blockFolder(node), blockName(block)) };
  }

  /** Every running node, starting from one that turns with the block's id, so that blocks spread evenly. */
  placesFor(block: number): Replica[] {
    const nodes = this.running();
    return nodes.map((_, index) => this.replica(nodes[(block + index) % nodes.length], block));
  }

  add(folder?: string): DataNode {
    return this.store.write(() => {
      const nodes = this.all();
      if (nodes.length >= MOST_NODES) throw new TsmrError('LIMIT', `A store has at most ${MOST_NODES} DataNodes.`);
      const id = nodes.length + 1;
      const node: DataNode = { id, folder: folder ?? join('datanodes', String(id)), running: true };
      const twin = nodes.find((other) => this.folderOf(other) === this.folderOf(node));
      if (twin) throw new TsmrError('ALREADY_EXISTS', `DataNode ${twin.id} already uses ${this.folderOf(node)}.`);
      onDisk('make', this.folderOf(node), () => mkdirSync(this.blockFolder(node), { recursive: true, mode: 0o700 }));
      this.store.nodes.putSync(id, node);
      return node;
    });
  }

  /** Adds those of the wanted nodes that are missing. Returns whether there were any. */
  ensure(wanted: number | readonly string[] | undefined): boolean {
    const missing = (): (string | undefined)[] => {
      const folders = this.all().map((node) => this.folderOf(node));
      if (typeof wanted === 'object') return [...new Set(wanted)].filter((folder) => !folders.includes(folder));
      return Array.from({ length: (wanted ?? (folders.length || DEFAULT_NODES)) - folders.length });
    };
    return missing().length > 0 && this.store.write(() => missing().map((folder) => this.add(folder)).length > 0);
  }

  setRunning(id: number, running: boolean): void {
    this.store.write(() => this.store.nodes.putSync(id, { ...this.get(id), running }));
  }
}
