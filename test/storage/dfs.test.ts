import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dfs, Frame, mapreduce, readFrame, toDfs } from 'tsmr';
import { beforeEach, describe, expect, it } from 'vitest';
import { expandInput } from '#dist/src/storage/expand';
import { resolvePath } from '#dist/src/storage/paths';
import { scratchFolder, writeFiles } from '../support/files';
import { freshStore, writeBytes } from './support';

const paths = async (entries) => (await entries).map(({ path }) => path.replace('hdfs://', ''));

beforeEach(() => void freshStore());

describe('dfs', () => {
  it('puts a folder, and does not nest a second copy when the cell is run again', async () => {
    const logs = join(writeFiles({ 'logs/a.csv': 'v\n1\n', 'logs/old/b.csv': 'v\n2\n' }), 'logs');
    expect(await dfs.put(logs, '/logs')).toEqual(['hdfs:///logs']);
    await expect(dfs.put(logs, '/logs')).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    await dfs.put(logs, '/logs', { overwrite: true });
    expect(await paths(dfs.find('/', '*.csv'))).toEqual(['/logs/a.csv', '/logs/old/b.csv']);
    expect((await readFrame('hdfs:///logs')).col('v').toArray()).toEqual([1, 2]);
  });

  it('keeps the files that were written together with one that fails', async () => {
    const names = ['/a', '/a', '/a/b', '/c'];
    const outcomes = await Promise.allSettled(names.map((name) => dfs.write(name, '')));
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual([
      undefined,
      'ALREADY_EXISTS',
      'BAD_ARGUMENT',
      undefined,
    ]);
    expect(await paths(dfs.ls('/'))).toEqual(['/a', '/c']);
  });

  it('tells whether there are any records', async () => {
    await dfs.write('/header.csv', 'a,b\n');
    await dfs.write('/row.csv', 'a,b\n1,2\n');
    await dfs.mkdir('/folder');
    const filtered = (limit) => mapreduce(Frame.from({ a: [1] }), (_, rows) => rows.filter(({ a }) => a > limit));
    const inputs = ['/header.csv', '/folder', await filtered(1), '/row.csv', await filtered(0), await toDfs([null])];
    expect(await Promise.all(inputs.map((path) => dfs.empty(path)))).toEqual([true, true, true, false, false, false]);
    await expect(dfs.empty('/absent')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  it('makes a folder of the destination of a glob, and refuses two sources of one name', async () => {
    const local = writeFiles({ 'one/a.csv': '1', 'two/a.csv': '2' });
    expect(await dfs.put(join(local, 'one/*.csv'), '/in')).toEqual(['hdfs:///in/a.csv']);
    await expect(dfs.put(join(local, '*/a.csv'), '/both', { overwrite: true })).rejects.toThrow(/would both become/);
    expect(await dfs.exists('/both')).toBe(false);
  });

  it('gets, merges and unpacks', async () => {
    const local = scratchFolder();
    await dfs.write('/p/0', 'é');
    await dfs.write('/p/1', gzipSync('z'));
    await dfs.write('/cut.gz', gzipSync('z').subarray(0, 12));
    expect(await dfs.cat('/p/*')).toBe('éz');
    await expect(dfs.cat('/cut.gz')).rejects.toThrow(/cut.gz is a damaged gzip file/);
    await dfs.get('/p', local);
    await dfs.getmerge('/p', join(local, 'all'));
    expect(readdirSync(local, { recursive: true })).toEqual(['all', 'p', 'p/0', 'p/1']);
    expect(readFileSync(join(local, 'all'))).toEqual(await dfs.read('/p/*'));
    await expect(dfs.get('/p/0', join(local, 'all'))).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
  });

  it('keeps every version of a name in the trash, whatever was there before', async () => {
    for (const path of ['/a', '/a', '/a/b']) {
      await dfs.write(path, 'x');
      await dfs.rm(path);
    }
    expect(await dfs.du('.Trash')).toMatchObject({ files: 3 });
    await expect(dfs.rm('/', { recursive: true })).rejects.toThrow(/trash, which lies in it/);
    await expect(dfs.rm('/', { recursive: true, skipTrash: true })).rejects.toThrow(/root/);
    await dfs.expunge();
    expect(await dfs.df()).toMatchObject({ used: 0 });
  });

  it('keeps a temporary dataset by a copy', async () => {
    const dataset = await toDfs([1, 2]);
    await expect(dfs.mv(dataset, '/kept')).rejects.toThrow(/is temporary.*dfs\.cp/);
    await dfs.cp(dataset, '/kept');
    expect(await dfs.du('/kept')).toMatchObject({ files: 2, bytes: (await dfs.du(dataset)).bytes });
  });

  it('changes nothing on bad arguments', async () => {
    await dfs.write('/d/f', 'x');
    const calls = {
      "Did you mean 'recursive'": () => dfs.rm('/d', { recursve: true }),
      'Set `recursive`': () => dfs.rm('/d'),
      '`overwrite` must be': () => dfs.write('/d/f', 'y', { overwrite: 'no' }),
      '`data` must be': () => dfs.write('/d/g', [1]),
      '`path` must be': () => dfs.rm(undefined, { recursive: true }),
      '`size` must be': () => dfs.truncate('/d/f'),
      '`mode` must be': () => dfs.chmod('/d/f', 9999),
      'inside the other': () => dfs.cp('/d', '/d/inner'),
      '255 bytes': () => dfs.mkdir(`/${'é'.repeat(128)}`),
      'no DataNode 9': () => dfs.stopNode(9),
    };
    for (const [message, call] of Object.entries(calls)) await expect(call()).rejects.toThrow(message);
    expect([await paths(dfs.ls('/', { recursive: true })), await dfs.cat('/d/f')]).toEqual([['/d', '/d/f'], 'x']);
  });
});

describe('paths and inputs', () => {
  it('resolves URIs within their root, and explains those that it cannot open', () => {
    expect(['hdfs:///a/../../b/', 'hdfs:/b', 'HDFS:///./b'].map(resolvePath)).toEqual(Array(3).fill('hdfs:///b'));
    expect(resolvePath('file:///a%20b/c#1')).toBe('/a b/c#1');
    expect(() => resolvePath('hdfs://logs/a')).toThrow('hdfs:///logs with three slashes');
    expect(() => resolvePath('s3://key:secret@bucket/a')).toThrow(/^Cannot open s3:\/\/bucket\./);
  });

  it('globs below a folder whose own name looks like a glob', async () => {
    const folder = writeFiles({ '[2024] {a}/run (1).csv': 'x', '[2024] {a}/~$run (1).csv': 'x', '2 a/other.csv': 'x' });
    expect(await paths(expandInput(join(folder, '[2024] {a}/*(?).csv')))).toEqual([
      join(folder, '[2024] {a}/run (1).csv'),
    ]);
  });

  it('reads no file twice through a loop of links, and leaves out no broken link', async () => {
    const folder = writeFiles({ 'in/a.csv': 'x' });
    symlinkSync(folder, join(folder, 'in/up'));
    expect(await expandInput(folder)).toHaveLength(1);
    symlinkSync('gone.csv', join(folder, 'in/b.csv'));
    await expect(expandInput(folder)).rejects.toThrow(/b\.csv is a broken link/);
  });

  it('names what is missing', async () => {
    const folder = writeFiles({ 'logs/_a.csv': 'x', 'result/_SUCCESS': '' });
    await expect(expandInput(join(folder, 'log/a.csv'))).rejects.toThrow(/no file or folder.*Did you mean 'logs'/);
    await expect(expandInput(join(writeFiles({ 'rul.csv': 'x' }), 'logs/*.csv'))).rejects.toThrow(
      /no folder \S*logs\.$/,
    );
    await expect(expandInput(join(folder, 'logs'))).rejects.toThrow(/start with _ or \. are skipped/);
    expect(await expandInput(join(folder, 'logs/_a.csv'))).toHaveLength(1);
    expect(await expandInput(join(folder, 'result'))).toEqual([]);
  });

  it('keeps a private file private when it is replaced', async () => {
    const file = join(writeFiles({ secret: 'old' }), 'secret');
    chmodSync(file, 0o600);
    await writeBytes(file, 'new', { overwrite: true });
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });
});
