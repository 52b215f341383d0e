import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { type Database, open, type RootDatabase } from 'lmdb';
import { TsmrError } from '../../common/errors';
import { flushFolder } from '../local/disk';
import { uniqueName } from '../owner';
import type { Block, DataNode, Entry, LooseBlock } from './records';

const VERSION = 1;
const RESERVE_BYTES = 2 ** 20;

// By default each value describes its own fields, and reading one is then several times slower.
const PLAIN_MAPS = { encoder: { useRecords: false, mapsAsObjects: true, copyBuffers: true } };

/** The version is a file of its own, because opening the database would already write to its folder. */
function checkVersion(folder: string): void {
  const file = join(folder, 'VERSION');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).every((name) => name.startsWith('VERSION.') || name === 'lost+found')) {
    const draft = `${file}.${uniqueName()}`;
    chmodSync(folder, 0o700);
    writeFileSync(draft, `${VERSION}\n`, { flush: true, mode: 0o600 });
    renameSync(draft, file);
    flushFolder(folder);
  }
  const version = existsSync(file) ? Number.parseInt(readFileSync(file, 'utf8'), 10) : Number.NaN;
  if (version === VERSION) return;
  throw new TsmrError(
    'STORAGE',
    version > VERSION
      ? `The store in ${folder} has format version ${version}, and this tsmr reads version ${VERSION}. Upgrade tsmr.`
      : `${folder} is neither empty nor a tsmr store: it has no valid VERSION file. Choose another folder.`,
  );
}

/** The NameNode's tables, in LMDB: one writer at a time across processes, and readers that never wait. */
export class Store {
  /** Keyed by the id of the folder, then the name in UTF-8. */
  readonly entries: Database<Entry, Buffer>;
  readonly blocks: Database<Block, number>;
  readonly looseBlocks: Database<LooseBlock, number>;
  readonly nodes: Database<DataNode, number>;
  /** Names this store's folder on each DataNode, so that two stores can share a disk. */
  readonly pool: string;
  private readonly database: RootDatabase;
  private readonly facts: Database<string | number, string>;

  constructor(readonly folder: string) {
    checkVersion(folder);
    // Without `overlappingSync`, a commit is on the disk when it returns.
    const options = { overlappingSync: false, maxReaders: 1024, permissionsMode: 0o600 };
    this.database = open({ path: join(folder, 'namenode.mdb'), ...options });
    this.database.readerCheck();
    this.entries = this.database.openDB({ name: 'entries', keyEncoding: 'binary', ...PLAIN_MAPS });
    this.blocks = this.database.openDB({ name: 'blocks', ...PLAIN_MAPS });
    this.looseBlocks = this.database.openDB({ name: 'loose blocks', ...PLAIN_MAPS });
    this.nodes = this.database.openDB({ name: 'nodes', ...PLAIN_MAPS });
    this.facts = this.database.openDB({ name: 'facts', ...PLAIN_MAPS });
    this.pool = (this.facts.get('pool') ?? this.write(() => this.namePool())) as string;
    this.keepReserve();
  }

  /** Makes the reads that follow see what other processes have committed. */
  refresh(): void {
    this.database.resetReadTxn();
  }

  /** All of `change` happens or none of it, while no other process writes. */
  write<Result>(change: () => Result): Result {
    return this.database.transactionSync(change);
  }

  /** Deleting needs room too, so a full disk makes it draw on the reserve. */
  writeToFreeSpace<Result>(change: () => Result): Result {
    try {
      return this.write(change);
    } catch (error) {
      if (error instanceof TsmrError) throw error;
      rmSync(join(this.folder, 'reserve'), { force: true });
      return this.write(change);
    }
  }

  keepReserve(): void {
    const reserve = join(this.folder, 'reserve');
    try {
      if (!existsSync(reserve)) writeFileSync(reserve, Buffer.alloc(RESERVE_BYTES), { mode: 0o600 });
    } catch {
      // A full disk must not keep anyone from reading.
      rmSync(reserve, { force: true });
    }
  }

  /** Numbers for folders and blocks, never used twice. They start where Hadoop's block ids do. */
  nextId(): number {
    const id = ((this.facts.get('last id') as number | undefined) ?? 2 ** 30) + 1;
    this.facts.putSync('last id', id);
    return id;
  }

  private namePool(): string {
    if (!this.facts.doesExist('pool')) this.facts.putSync('pool', `BP-${uniqueName()}`);
    return this.facts.get('pool') as string;
  }
}
