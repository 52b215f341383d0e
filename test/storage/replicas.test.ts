import {
  copyFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { dfs, simulated } from 'tsmr';
import { beforeEach, describe, expect, it } from 'vitest';
import { configureStorage, fileSystemOf } from '#dist/src/storage/registry';
import { scratchFolder, writeFiles } from '../support/files';
import { flipByte, freshStore, noise, replicaFiles, strayReplicas } from './support';

const bytes = noise(100_000);
const readsBack = async (path = '/file') => expect(Buffer.from(await dfs.read(path)).equals(bytes)).toBe(true);
const blocksOf = async (path = '/file') => (await dfs.report(path)).files[0].blocks;
const health = async () => (await dfs.fsck()).health;
const PAIRS = [
  [1, 2],
  [1, 3],
  [2, 3],
];

beforeEach(async () => {
  freshStore({ blockSize: 30_000 });
  await dfs.write('/file', bytes);
});

describe('losing nodes', () => {
  it.each(PAIRS)('reads and writes with nodes %i and %i stopped', async (...ids) => {
    for (const id of ids) await dfs.stopNode(id);
    await readsBack();
    await dfs.write('/new', bytes);
    expect(await health()).toBe('under-replicated');
    for (const id of ids) await dfs.startNode(id);
    expect(await health()).toBe('healthy');
  });

  it.each(PAIRS)('reads with the folders of nodes %i and %i deleted', async (...ids) => {
    for (const { id, folder } of await dfs.listNodes()) if (ids.includes(id)) rmSync(folder, { recursive: true });
    expect((await dfs.listNodes()).filter(({ state }) => state === 'lost').map(({ id }) => id)).toEqual(ids);
    await readsBack();
    expect((await dfs.fsck('/', { repair: true })).health).toBe('healthy');
  });

  it('copies blocks to a node that is added, and drops the surplus when the lost one is back', async () => {
    await dfs.stopNode(1);
    expect(await dfs.addNode(join(scratchFolder(), 'disk'))).toBe(4);
    expect(await health()).toBe('healthy');
    await dfs.startNode(1);
    expect((await blocksOf()).map(({ replicas }) => replicas.length)).toEqual([3, 3, 3, 3]);
    expect(await strayReplicas()).toEqual([]);
  });

  it('never serves the stale replica of a node that missed an append', async () => {
    await dfs.write('/log', 'one');
    await dfs.stopNode(1);
    await dfs.append('/log', ' two');
    await dfs.startNode(1);
    for (const id of [2, 3]) await dfs.stopNode(id);
    expect(await dfs.cat('/log')).toBe('one two');
  });

  it('says what to do when no node runs', async () => {
    for (const id of [1, 2, 3]) await dfs.stopNode(id);
    await expect(dfs.read('/file')).rejects.toThrow(/hdfs:\/\/\/file: block blk_\d+ has no good replica.*datanode/);
    await expect(dfs.write('/new', 'x')).rejects.toThrow(/no DataNode is running/);
    await dfs.startNode(2);
    await readsBack();
  });
});

describe('damaged replicas', () => {
  const damages = {
    'a flipped bit': (file) => flipByte(file, 9999),
    'a lost end': (file) => truncateSync(file, 5),
    zeros: (file) => writeFileSync(file, Buffer.alloc(statSync(file).size)),
    'no file': (file) => rmSync(file),
  };

  it.each(Object.keys(damages))('reads past two replicas of each block with %s, and repairs them', async (damage) => {
    for (const { replicas } of await blocksOf()) for (const { file } of replicas.slice(0, 2)) damages[damage](file);
    expect(await health()).toBe('under-replicated');
    await readsBack();
    expect(await health()).toBe('healthy');
  });

  it("notices another block's bytes in a replica", async () => {
    const [first, second] = await blocksOf();
    copyFileSync(second.replicas[0].file, first.replicas[0].file);
    await readsBack();
  });

  it('pieces a block together when every replica is damaged in a different place', async () => {
    for (const [index, { file }] of (await blocksOf())[0].replicas.entries()) flipByte(file, 10_000 * index);
    await readsBack();
    expect(await health()).toBe('healthy');
  });

  it('names the file and block when no replica is good, and hands out no wrong byte', async () => {
    const block = (await blocksOf())[1];
    for (const { file } of block.replicas) flipByte(file, 20_000);
    await expect(dfs.read('/file')).rejects.toThrow(`hdfs:///file: block ${block.name} has no good replica`);
    const reader = await fileSystemOf('hdfs:///').open('hdfs:///file');
    const into = Buffer.alloc(100);
    await expect(reader.read(into, 49_950)).rejects.toMatchObject({ code: 'STORAGE' });
    expect(into).toEqual(Buffer.alloc(100));
    await reader.read(into, 30_000);
    expect(into).toEqual(bytes.subarray(30_000, 30_100));
    await reader.close();
    expect((await dfs.fsck('/', { repair: true })).health).toBe('lost');
    expect(replicaFiles()).toHaveLength(12);
  });

  it('does not launder damage by appending or truncating', async () => {
    for (const { file } of (await blocksOf())[3].replicas) flipByte(file, 9000);
    await dfs.append('/file', 'more');
    await expect(dfs.read('/file')).rejects.toThrow(/no good replica/);
    await expect(dfs.truncate('/file', 99_500)).rejects.toThrow(/no good replica/);
  });
});

it('prefers the replica on the node of the task, and counts that', async () => {
  await dfs.write('/single', 'x', { replication: 1 });
  const [{ node }] = (await blocksOf('/single'))[0].replicas;
  const countsOf = async (path, task) => {
    const counts = {};
    const count = (_, name, amount) => Object.assign(counts, { [name]: (counts[name] ?? 0) + amount });
    const reader = await fileSystemOf(path).open(path, { task, count });
    await reader.read(Buffer.alloc(bytes.length), 0);
    await reader.close();
    return counts;
  };
  expect(await countsOf('hdfs:///file', 7)).toEqual({
    'HDFS: Number of bytes read': 100_000,
    'HDFS: Number of local replica reads': 4,
  });
  expect(await countsOf('hdfs:///single', node - 1)).toHaveProperty(['HDFS: Number of local replica reads'], 1);
  expect(await countsOf('hdfs:///single', node)).toHaveProperty(['HDFS: Number of remote replica reads'], 1);
});

describe('the store', () => {
  const tree = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

  it('is closed to other users', () => {
    const store = join(process.env.TSMR_HOME, 'hdfs');
    expect([store, ...tree(store)].filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  });

  it('is refused untouched when it is too new, and so is a folder of other files', async () => {
    for (const [files, message] of [
      [{ VERSION: '2\n', 'namenode.mdb': 'new' }, /version 2.*Upgrade/],
      [{ 'notes.txt': 'mine' }, /neither empty nor/],
    ]) {
      const folder = writeFiles(files);
      configureStorage({ fileSystem: simulated({ folder }) });
      await expect(dfs.ls('/')).rejects.toThrow(message);
      expect(
        Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')])),
      ).toEqual(files);
    }
  });

  it('can be copied, and the copy leaves the original alone', async () => {
    const folder = join(scratchFolder(), 'copy');
    cpSync(join(process.env.TSMR_HOME, 'hdfs'), folder, { recursive: true });
    configureStorage({ fileSystem: simulated({ folder }) });
    await readsBack();
    await dfs.rm('/file', { skipTrash: true });
    expect(replicaFiles()).toHaveLength(12);
  });

  it('puts nodes in the folders given, which two stores may share', async () => {
    const nodes = [scratchFolder(), scratchFolder()];
    const [first, second] = [scratchFolder(), scratchFolder()];
    for (const folder of [first, second, first]) {
      configureStorage({ fileSystem: simulated({ folder, nodes }) });
      if (!(await dfs.exists('/file'))) await dfs.write('/file', bytes);
      expect((await dfs.fsck('/', { repair: true })).health).toBe('healthy');
    }
    expect(nodes.map((folder) => tree(folder).filter((path) => path.includes('blk_')).length)).toEqual([2, 2]);
  });

  it('checks its options', () => {
    expect(() => simulated({ replicas: 2 })).toThrow(/Did you mean 'replication'/);
    for (const options of [{ nodes: 0 }, { nodes: [] }, { blockSize: '1m' }, { replication: 1.5 }, { folder: 3 }]) {
      expect(() => simulated(options)).toThrow(Object.keys(options)[0]);
    }
    expect(() => configureStorage({ fileSystem: 'http://namenode' })).toThrow(/webhdfs:\/\/namenode:9870/);
  });
});

describe('a block that is flushed while it is still being written', () => {
  const large = noise(20_000_000);
  const written = async () => {
    const writer = await fileSystemOf('hdfs:///large').create('hdfs:///large', { blockSize: 18e6, replication: 1 });
    for (let at = 0; at < large.length; at += 999_999) await writer.write(large.subarray(at, at + 999_999));
    return writer;
  };

  it('reads back', async () => {
    await (await written()).close();
    expect(large.equals(await dfs.read('/large'))).toBe(true);
  });

  it('leaves nothing when it is given up', async () => {
    const before = replicaFiles();
    await (await written()).abort();
    expect(replicaFiles()).toEqual(before);
  });
});
