import { beforeEach, describe, expect, it } from 'vitest';
import { expandInput } from '#dist/src/storage/expand';
import { baseName, joinPath } from '#dist/src/storage/paths';
import { fileSystemOf } from '#dist/src/storage/registry';
import { noise, readBytes, readText, writeBytes } from './support';

const failsWith = (promise, code) => expect(promise).rejects.toMatchObject({ code });

// The smallest block that a real NameNode accepts by default.
const BLOCK = 2 ** 20;

/** What jobs rely on. `emptyFolder` gives the resolved path of a new folder for each test; it need not exist yet. */
export function fileSystemSuite(name, emptyFolder) {
  describe(`${name} as a FileSystem`, () => {
    let root = '';
    let fs = null;
    const at = (path) => joinPath(root, path);
    const names = async (path) => (await fs.list(at(path))).map((entry) => baseName(entry.path));
    beforeEach(async () => {
      root = await emptyFolder();
      fs = fileSystemOf(root);
      await fs.makeFolder(root);
    });

    it('describes files, folders and what is not there', async () => {
      await writeBytes(at('a/b/file'), 'hello');
      expect(await fs.status(at('a/b/file'))).toMatchObject({ path: at('a/b/file'), isFolder: false, size: 5 });
      expect(Math.abs((await fs.status(at('a/b/file'))).modified - Date.now())).toBeLessThan(60_000);
      expect(await fs.status(at('a'))).toMatchObject({ path: at('a'), isFolder: true, size: 0 });
      expect(await fs.status(at('none'))).toBeNull();
      expect(await fs.status(at('a/b/file/below'))).toBeNull();
    });

    it('lists by name, hidden names included', async () => {
      for (const file of ['b', '_c', 'B', '.d', 'a/x']) await writeBytes(at(file), '');
      expect(await names('.')).toEqual(['.d', 'B', '_c', 'a', 'b']);
      await failsWith(fs.list(at('none')), 'NOT_FOUND');
    });

    it('keeps odd names as they are', async () => {
      const odd = ['50% & more?', 'a b+c#d', 'x=[1]{2}*', 'température 温度'];
      for (const file of odd) await writeBytes(at(file), file);
      expect(await names('.')).toEqual(odd.toSorted());
      for (const file of odd) {
        expect((await expandInput(at(file))).map(({ path }) => path)).toEqual([at(file)]);
        expect(await readText(at(file))).toBe(file);
      }
    });

    it('reads any range, and comes up short only at the end', async () => {
      const bytes = noise(2.5 * BLOCK);
      await writeBytes(at('file'), bytes, { blockSize: BLOCK });
      const reader = await fs.open(at('file'));
      const ranges = [
        [0, 10],
        [10, 70_000],
        [BLOCK - 1, 2],
        [5, 2 * BLOCK],
        [7, 0],
        [bytes.length - 3, 9],
        [bytes.length, 4],
        [9 * BLOCK, 4],
      ];
      for (const [position, length] of ranges) {
        const into = Buffer.alloc(length + 8).subarray(8);
        const count = await reader.read(into, position);
        expect(into.subarray(0, count).equals(bytes.subarray(position, position + length))).toBe(true);
      }
      await reader.close();
    });

    it('refuses to open a folder or a missing file', async () => {
      await failsWith(readBytes(at('none')), 'NOT_FOUND');
      await failsWith(readBytes(root), 'BAD_ARGUMENT');
    });

    it('lets the caller reuse its buffer, and shows a file only once it is closed', async () => {
      const writer = await fs.create(at('file'));
      const buffer = Buffer.from('one');
      await writer.write(buffer);
      await writer.write(buffer.fill('two'));
      expect(await fs.status(at('file'))).toBeNull();
      await writer.close();
      expect(await readText(at('file'))).toBe('onetwo');
      expect(await names('.')).toEqual(['file']);
    });

    it('replaces a file only when told to, and not by an aborted write', async () => {
      await writeBytes(at('file'), 'old');
      await failsWith(writeBytes(at('file'), 'new'), 'ALREADY_EXISTS');
      const writer = await fs.create(at('file'), { overwrite: true });
      await writer.write(Buffer.from('half'));
      await writer.abort();
      expect([await names('.'), await readText(at('file'))]).toEqual([['file'], 'old']);
      await writeBytes(at('file'), 'new', { overwrite: true });
      expect(await readText(at('file'))).toBe('new');
    });

    it('lets the first of two writers win', async () => {
      const late = await fs.create(at('file'));
      await late.write(Buffer.from('late'));
      await writeBytes(at('file'), 'first');
      await failsWith(late.close(), 'ALREADY_EXISTS');
      expect([await names('.'), await readText(at('file'))]).toEqual([['file'], 'first']);
    });

    it('makes nothing below a file', async () => {
      await writeBytes(at('file'), 'x');
      await failsWith(fs.makeFolder(at('file/a/b')), 'BAD_ARGUMENT');
      await failsWith(writeBytes(at('file/a'), ''), 'BAD_ARGUMENT');
    });

    it('renames, and replaces a folder only when told to', async () => {
      await writeBytes(at('new/a'), 'new');
      await writeBytes(at('old/b'), 'old');
      await failsWith(fs.rename(at('new'), at('old')), 'ALREADY_EXISTS');
      await failsWith(fs.rename(at('none'), at('old'), { overwrite: true }), 'NOT_FOUND');
      await expect(fs.rename(at('old'), at('old/inside'))).rejects.toThrow();
      expect(await names('old')).toEqual(['b']);
      await fs.rename(at('new'), at('old'), { overwrite: true });
      expect([await names('.'), await names('old')]).toEqual([['old'], ['a']]);
    });

    it('removes a tree, and is silent about what is not there', async () => {
      await writeBytes(at('a/b/c'), 'x');
      await fs.remove(at('a'));
      await fs.remove(at('a'));
      expect(await names('.')).toEqual([]);
    });

    it('commits a temporary folder to a path whose parents are missing', async () => {
      const folder = await fs.temporaryFolder({ renameTo: at('far/away/out') });
      await writeBytes(joinPath(folder, 'part-00000'), 'rows');
      await fs.rename(folder, at('far/away/out'));
      expect([await names('far/away'), await readText(at('far/away/out/part-00000'))]).toEqual([['out'], 'rows']);
      expect(await fs.status(folder)).toBeNull();
    });

    it('gives each caller a scratch folder of its own', async () => {
      const [one, two] = [await fs.temporaryFolder(), await fs.temporaryFolder()];
      await writeBytes(joinPath(one, 'file'), 'x');
      expect([(await fs.list(one)).length, (await fs.list(two)).length]).toEqual([1, 0]);
      for (const folder of [one, two]) await fs.remove(folder);
      expect(await fs.status(one)).toBeNull();
    });

    it('expands folders and globs', async () => {
      for (const file of ['a.csv', 'b.txt', '_x.csv', '.y.csv', 's/c.csv', '_s/d.csv']) await writeBytes(at(file), 'x');
      const expand = async (path) => (await expandInput(at(path))).map((file) => file.path.slice(root.length + 1));
      expect(await expand('.')).toEqual(['a.csv', 'b.txt', 's/c.csv']);
      expect(await expand('*.csv')).toEqual(['a.csv']);
      expect(await expand('**/*.csv')).toEqual(['a.csv', 's/c.csv']);
      expect(await expand('{b.txt,s/?.csv}')).toEqual(['b.txt', 's/c.csv']);
      await failsWith(expand('*.zip'), 'NOT_FOUND');
    });
  });
}

/** What `dfs` and `tsmr fs` rely on beyond that. */
export function hadoopFileSystemSuite(name, emptyFolder) {
  describe(`${name} as a HadoopFileSystem`, () => {
    let root = '';
    let fs = null;
    const at = (path) => joinPath(root, path);
    const append = async (path, bytes) => {
      const writer = await fs.append(path);
      await writer.write(Buffer.from(bytes));
      await writer.close();
    };
    beforeEach(async () => {
      root = await emptyFolder();
      fs = fileSystemOf(root);
      await fs.makeFolder(root);
    });

    it('appends across a block boundary, and truncates', async () => {
      const bytes = noise(BLOCK + 500);
      await writeBytes(at('file'), bytes.subarray(0, 1000), { blockSize: BLOCK, replication: 1 });
      await append(at('file'), bytes.subarray(1000));
      expect((await readBytes(at('file'))).equals(bytes)).toBe(true);
      await fs.truncate(at('file'), 77);
      expect(await readBytes(at('file'))).toEqual(bytes.subarray(0, 77));
      await failsWith(fs.truncate(at('file'), 78), 'BAD_ARGUMENT');
      await failsWith(append(at('none'), 'x'), 'NOT_FOUND');
    });

    it('keeps layout, modes, owners and times', async () => {
      await writeBytes(at('file'), 'x', { blockSize: 2 * BLOCK, replication: 1 });
      expect(await fs.status(at('file'))).toMatchObject({ blockSize: 2 * BLOCK, replication: 1, mode: 0o644 });
      await fs.setReplication(at('file'), 2);
      await fs.setMode(at('file'), 0o600);
      await fs.setOwner(at('file'), { owner: 'pump' });
      await fs.setOwner(at('file'), { group: 'plant' });
      await fs.setModified(at('file'), 1e12);
      expect(await fs.list(root)).toMatchObject([
        { replication: 2, mode: 0o600, owner: 'pump', group: 'plant', modified: 1e12 },
      ]);
      await failsWith(fs.setMode(at('none'), 0o600), 'NOT_FOUND');
    });

    it('removes a folder by itself only when it is empty', async () => {
      await fs.makeFolder(at('a/b'));
      await expect(fs.removeEmptyFolder(at('a'))).rejects.toThrow(/empty/);
      await fs.removeEmptyFolder(at('a/b'));
      expect(await fs.list(at('a'))).toEqual([]);
    });

    it('sums a tree', async () => {
      await writeBytes(at('a/one'), '123', { replication: 1 });
      await writeBytes(at('two'), '12345', { replication: 2 });
      expect(await fs.summary(root)).toEqual({ folders: 2, files: 2, bytes: 8, bytesWithReplicas: 13 });
      const { capacity, remaining } = await fs.capacity();
      expect(capacity).toBeGreaterThanOrEqual(remaining);
      expect(remaining).toBeGreaterThan(0);
    });

    it('gives checksums that tell files apart', async () => {
      for (const [file, text] of Object.entries({ a: 'same', b: 'same', c: 'other' })) await writeBytes(at(file), text);
      const [a, b, c] = await Promise.all(['a', 'b', 'c'].map((file) => fs.checksum(at(file))));
      expect(a).toEqual({ algorithm: 'MD5-of-0MD5-of-512CRC32C', hex: expect.stringMatching(/^[\da-f]{56}$/) });
      expect([b.hex === a.hex, c.hex === a.hex]).toEqual([true, false]);
    });

    it('keeps a snapshot as it was, until it is deleted', async () => {
      await writeBytes(at('grows'), 'before', { replication: 1 });
      await writeBytes(at('goes'), 'kept', { replication: 1 });
      await fs.allowSnapshots(root, true);
      await fs.createSnapshot(root, 'first');
      await failsWith(fs.createSnapshot(root, 'first'), 'ALREADY_EXISTS');
      await append(at('grows'), ' after');
      await fs.remove(at('goes'));
      await fs.renameSnapshot(root, 'first', 'monday');
      expect((await fs.list(at('.snapshot'))).map(({ path }) => path)).toEqual([at('.snapshot/monday')]);
      expect(await readText(at('.snapshot/monday/grows'))).toBe('before');
      expect(await readText(at('.snapshot/monday/goes'))).toBe('kept');
      await expect(writeBytes(at('.snapshot/monday/new'), 'x')).rejects.toThrow();
      await expect(fs.remove(root)).rejects.toThrow(/snapshots/);
      await fs.deleteSnapshot(root, 'monday');
      await fs.allowSnapshots(root, false);
      expect([await fs.status(at('.snapshot/monday')), await readText(at('grows'))]).toEqual([null, 'before after']);
    });
  });
}
