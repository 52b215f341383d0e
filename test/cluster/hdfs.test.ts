import { configure, dfs, simulated } from 'tsmr';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { baseName } from '#dist/src/storage/paths';
import { fileSystemOf } from '#dist/src/storage/registry';
import { fileSystemSuite, hadoopFileSystemSuite } from '../storage/conformance';
import { noise, readBytes, readText, runScript, writeBytes } from '../storage/support';
import { cluster, failureOf, newPath, putFiles } from './support';

const MB = 2 ** 20;

fileSystemSuite('Real HDFS', async () => newPath());
hadoopFileSystemSuite('Real HDFS', async () => newPath());

describe('WebHDFS', () => {
  let fs = null;
  beforeEach(() => {
    fs = fileSystemOf(cluster.webHdfs);
  });
  afterEach(() => configure({ fileSystem: simulated() }));

  it('lists a folder of several pages', async () => {
    const folder = newPath();
    const names = Array.from({ length: 120 }, (_, index) => `é +${String(index).padStart(3, '0')}`);
    for (const name of names) await fs.makeFolder(`${folder}/${name}`);
    expect((await fs.list(folder)).map(({ path }) => baseName(path))).toEqual(names);
  });

  it('streams a file that is too large to hold, and takes back an append that is aborted', async () => {
    const path = newPath();
    const bytes = noise(21 * MB);
    const writer = await fs.create(path, { blockSize: 8 * MB });
    for (let at = 0; at < bytes.length; at += MB) await writer.write(bytes.subarray(at, at + MB));
    await writer.close();
    const appender = await fs.append(path);
    await appender.write(noise(5 * MB, 1));
    await appender.abort();
    expect((await readBytes(path)).equals(bytes)).toBe(true);
  });

  it('works over HTTPS once it trusts the certificate', async () => {
    const path = newPath().replace(cluster.webHdfs, cluster.secureWebHdfs);
    expect((await failureOf(writeBytes(path, 'x'))).message).toMatch(/self-signed certificate.*`caFile`/);
    configure({ fileSystem: { url: cluster.secureWebHdfs, caFile: cluster.certificate } });
    await writeBytes(path, 'sealed');
    expect(await readText(path)).toBe('sealed');
  });

  it("acts as the configured user, and passes on the NameNode's refusal", async () => {
    const folder = await putFiles({ mine: 'x' });
    configure({ fileSystem: { url: cluster.webHdfs, user: 'guest' } });
    const error = await failureOf(writeBytes(`${folder}/theirs`, 'x'));
    expect(error.code).toBe('STORAGE');
    expect(error.message).toContain('Permission denied: user=guest, access=WRITE');
  });

  it('refuses a name with a colon before any data is sent', async () => {
    expect((await failureOf(fs.create(`${newPath()}/12:00.csv`))).message).toContain('allows no colon');
  });

  it('clears the temporary folders of a process that has ended or crashed', async () => {
    const leave = async (tsmr, { url, crash }) => {
      tsmr.configure({ fileSystem: url });
      require('node:fs').writeSync(1, (await tsmr.toDfs([1], { backend: tsmr.hadoop() })).path);
      if (crash) process.exit();
    };
    const crashed = await runScript(leave, { url: cluster.webHdfs, crash: true });
    expect(await fs.status(crashed)).not.toBeNull();
    const ended = await runScript(leave, { url: cluster.webHdfs });
    expect([await fs.status(crashed), await fs.status(ended)]).toEqual([null, null]);
    expect((await fs.status(`${cluster.webHdfs}/tmp`)).mode).toBe(0o1777);
  });

  it.each([0, 5, 2.5 * MB])('has the checksum that the simulated HDFS gives to %d bytes', async (size) => {
    const paths = [newPath(), `hdfs:///checked-${size}`];
    for (const path of paths) await writeBytes(path, noise(size), { blockSize: MB });
    expect(await dfs.checksum(paths[1])).toEqual(await dfs.checksum(paths[0]));
  });
});
