import * as fc from 'fast-check';
import { dfs } from 'tsmr';
import { expect, it } from 'vitest';
import { fileSystemOf } from '#dist/src/storage/registry';
import { freshStore, noise, strayReplicas } from './support';

const RUNS = Number(process.env.TSMR_MODEL_RUNS ?? 12);
const FOLDER = null;

const within = (path, top) => path === top || path.startsWith(`${top}/`);
const above = (path) => [...path.matchAll(/(?<=.)\//g)].map(({ index }) => path.slice(0, index));

/** Paths and their bytes, in a plain map. Each method says whether the operation should succeed. */
class Model {
  entries = new Map();
  snapshot = null;

  isFile = (path) => Buffer.isBuffer(this.entries.get(path));
  canHold = (path) => !above(path).some(this.isFile);

  set(path, content) {
    for (const folder of above(path)) this.entries.set(folder, FOLDER);
    this.entries.set(path, content);
    return true;
  }

  write({ path, bytes, overwrite }) {
    const free = !this.entries.has(path) || (overwrite && this.isFile(path));
    return free && this.canHold(path) && this.set(path, bytes);
  }

  append({ path, bytes }) {
    if (!this.isFile(path)) return this.write({ path, bytes, overwrite: false });
    return this.set(path, Buffer.concat([this.entries.get(path), bytes]));
  }

  truncate({ path, size }) {
    const bytes = this.entries.get(path);
    return this.isFile(path) && size <= bytes.length && this.set(path, bytes.subarray(0, size));
  }

  mkdir({ path }) {
    return this.canHold(path) && !this.isFile(path) && this.set(path, FOLDER);
  }

  remove({ path }) {
    for (const each of this.entries.keys()) if (within(each, path)) this.entries.delete(each);
    return true;
  }

  rename({ path, to, overwrite }) {
    if (!this.entries.has(path) || (this.entries.has(to) && !overwrite)) return false;
    if (path === to) return true;
    if (within(to, path) || within(path, to) || !this.canHold(to)) return false;
    const moved = [...this.entries].filter(([each]) => within(each, path));
    this.remove({ path });
    this.remove({ path: to });
    for (const [each, content] of moved) this.set(to + each.slice(path.length), content);
    return true;
  }

  setrep({ path }) {
    return this.entries.has(path);
  }

  createSnapshot() {
    if (this.snapshot) return false;
    this.snapshot = new Map(this.entries);
    return true;
  }

  deleteSnapshot() {
    const existed = this.snapshot !== null;
    this.snapshot = null;
    return existed;
  }

  moveOutage = () => true;
}

const store = () => fileSystemOf('hdfs:///');
const real = {
  write: ({ path, bytes, overwrite, count }) => dfs.write(path, bytes, { overwrite, replication: count }),
  append: ({ path, bytes }) => dfs.append(path, bytes),
  truncate: ({ path, size }) => dfs.truncate(path, size),
  mkdir: ({ path }) => dfs.mkdir(path),
  remove: ({ path }) => store().remove(`hdfs://${path}`),
  rename: ({ path, to, overwrite }) => store().rename(`hdfs://${path}`, `hdfs://${to}`, { overwrite }),
  setrep: ({ path, count }) => dfs.setrep(path, count),
  createSnapshot: () => dfs.createSnapshot('/', 's'),
  deleteSnapshot: () => dfs.deleteSnapshot('/', 's'),
  // Every file has at least two replicas, so one node at a time may be away.
  async moveOutage({ count }) {
    for (const { id, state } of await dfs.listNodes()) if (state === 'stopped') await dfs.startNode(id);
    await dfs.stopNode(count);
  },
};

async function expectContents(root, entries) {
  const listed = await dfs.ls(root || '/', { recursive: true });
  const found = [];
  for (const { path, isFolder } of listed) {
    found.push([
      path.slice(`hdfs://${root}`.length),
      isFolder ? FOLDER : Buffer.from(await dfs.read(path)).toString('base64'),
    ]);
  }
  expect(new Map(found)).toEqual(
    new Map([...entries].map(([path, bytes]) => [path, bytes?.toString('base64') ?? FOLDER])),
  );
}

const path = fc.array(fc.constantFrom('a', 'é'), { minLength: 1, maxLength: 3 }).map((names) => `/${names.join('/')}`);
const size = fc.oneof(fc.nat(25_000), fc.constantFrom(0, 1, 8192, 10_000, 20_000));
const operation = fc.record({
  name: fc.constantFrom(...Object.keys(real), 'append', 'append', 'write', 'truncate'),
  path,
  to: path,
  size,
  seed: fc.nat(),
  overwrite: fc.boolean(),
  count: fc.integer({ min: 2, max: 4 }),
});

it(
  'agrees with a plain model after every random operation, and leaves no block behind',
  async () => {
    const property = fc.property(
      fc.array(operation, { minLength: 10, maxLength: 70, size: 'max' }),
      async (operations) => {
        await dfs.rm('/*', { recursive: true, skipTrash: true, force: true });
        const model = new Model();
        try {
          for (const each of operations) {
            const step = { ...each, bytes: noise(each.size, each.seed) };
            const error = await real[step.name](step).then(
              () => null,
              (error) => error,
            );
            expect(error?.name ?? null, `${step.name}: ${error}`).toBe(model[step.name](step) ? null : 'TsmrError');
            await expectContents('', model.entries);
            if (model.snapshot) await expectContents('/.snapshot/s', model.snapshot);
          }
        } finally {
          await real.deleteSnapshot().catch(() => {});
          for (const id of [1, 2, 3, 4]) await dfs.startNode(id);
        }
        expect((await dfs.fsck()).health).toBe('healthy');
        expect(await strayReplicas()).toEqual([]);
      },
    );
    freshStore({ nodes: 4, blockSize: 10_000 });
    await fc.assert(property, { seed: 5, numRuns: RUNS });
  },
  10_000 * RUNS,
);
