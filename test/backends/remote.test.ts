// What the cluster backends do without a cluster. test/cluster runs them on real ones.
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { dfs, Frame, hadoop, mapreduce, spark } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { readRecords, writeRecord } from '#dist/src/backends/remote/records';
import { writeFile, writeFiles } from '../support/files';

const recordsIn = (chunks) => Readable.from(readRecords(Readable.from(chunks))).toArray();

describe('records', () => {
  it("have Hadoop's rawbytes framing", async () => {
    const stream = new PassThrough();
    await writeRecord(stream, Buffer.from('k'), Buffer.from('vv'));
    expect((await buffer(stream.end())).toString('hex')).toBe('000000016b000000027676');
  });

  it('come back whole however the stream is cut', async () => {
    const bytes = fc.uint8Array({ maxLength: 6 }).map((array) => Buffer.from(array));
    const property = fc.property(
      fc.array(fc.record({ key: bytes, value: bytes })),
      fc.integer({ min: 1, max: 30 }),
      async (records, size) => {
        const stream = new PassThrough();
        for (const { key, value } of records) await writeRecord(stream, key, value);
        const all = await buffer(stream.end());
        const chunks = Array.from({ length: Math.ceil(all.length / size) }, (_, index) =>
          all.subarray(index * size, (index + 1) * size),
        );
        expect(await recordsIn(chunks)).toEqual(records);
      },
    );
    await fc.assert(property, { seed: 1 });
  });

  it('are not cut short in silence', async () => {
    await expect(recordsIn([Buffer.from('000000016b0000000276', 'hex')])).rejects.toThrow('middle of a record');
  });
});

const absent = `${writeFiles({})}/absent`;

describe.each([
  ['spark', (options) => spark({ command: absent, sharedDisk: false, ...options })],
  ['hadoop', (options) => hadoop({ command: absent, streamingJar: writeFile('streaming.jar', ''), ...options })],
])('%s()', (_, make) => {
  const run = (input, options = {}, backend = make({})) => mapreduce(input, null, null, { backend, ...options });

  it('refuses a local input with the command that copies it', async () => {
    const folder = writeFiles({ 'my logs/a.txt': 'x\n', 'my logs/b.txt': 'y\n' });
    await expect(run(`${folder}/my logs/*.txt`)).rejects.toThrow(
      `tsmr fs -put '${folder}/my logs' 'webhdfs://NAMENODE:9870/tmp/my logs'`,
    );
  });

  it('refuses the simulated HDFS likewise', async () => {
    await dfs.write('/a.txt', 'x\n', { overwrite: true });
    await expect(run('hdfs:///a.txt')).rejects.toThrow(
      'tsmr fs -get hdfs:///a.txt ./a.txt\n  tsmr fs -put ./a.txt webhdfs://',
    );
  });

  it('refuses an output that workers cannot reach', async () => {
    const frame = Frame.from({ x: [1] });
    await expect(run(frame, { output: absent })).rejects.toThrow('Name a path on the cluster');
    await expect(run(frame)).rejects.toThrow('nowhere to write');
  });

  it('says what to install when the command is missing', async () => {
    const job = run(writeFile('a.txt', 'x\n'), {}, make({ sharedDisk: true }));
    await expect(job).rejects.toMatchObject({
      code: 'MISSING_DEPENDENCY',
      message: expect.stringContaining('`command`'),
    });
  });

  it('checks its options', () => {
    expect(() => make({ propertes: {} })).toThrow("Did you mean 'properties'?");
    expect(() => make({ properties: { a: {} } })).toThrow('a string, number or boolean');
    expect(() => make({ archives: 'node.tgz' })).toThrow('an array of strings');
  });
});
