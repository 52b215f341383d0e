import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { readFrame, text } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { inferInputFormat } from '#dist/src/formats/registry';
import { expandInput } from '#dist/src/storage/expand';
import { hasSharedData, sharedData, writeFile, writeFiles } from '../support/files';
import { load, valuesIn } from './support';

describe('text()', () => {
  test('gives every line, blank ones too, whatever the line ends and split size', async () => {
    const line = fc.string({ unit: fc.constantFrom('a', ' ', 'é', '😀', '\t', '"') });
    const agrees = async (lines, end, splitSize) => {
      expect(await valuesIn(writeFile('a.txt', lines.map((each) => each + end).join('')), text(), splitSize)).toEqual(
        lines,
      );
    };
    await fc.assert(
      fc.property(fc.array(line), fc.constantFrom('\n', '\r\n', '\r'), fc.integer({ min: 3, max: 99 }), agrees),
      { seed: 1, numRuns: 60 },
    );
  });

  test('reads gzip, and judges the encoding line by line', async () => {
    const bytes = Buffer.concat([Buffer.from('Süd\n'), Buffer.from('Süd', 'latin1')]);
    expect(await valuesIn(writeFile('a.log.gz', gzipSync(bytes)), text())).toEqual(['Süd', 'Süd']);
  });
});

describe('text({ pattern })', () => {
  const pattern =
    /^(?<host>\S+) \[(?<time>[^\]]+)\] "(?<request>[^"]*)" (?<status>\d+) (?<bytes>\S+)(?: (?<user>\w+))?/g;
  const line = '10.0.0.1 [10/Oct/2024:13:55:36 -0700] "GET /" 200 2326 007\n';

  test('makes typed columns of the named groups', async () => {
    const path = writeFile('access.log', `${line}\n10.0.0.2 [11/Oct/2024:00:00:00 +0000] "" 304 -\n`);
    expect((await readFrame(path, { inputFormat: text({ pattern }) })).toObjects()).toEqual([
      {
        host: '10.0.0.1',
        time: new Date('2024-10-10T20:55:36Z'),
        request: 'GET /',
        status: 200,
        bytes: 2326,
        user: '007',
      },
      { host: '10.0.0.2', time: new Date('2024-10-11T00:00:00Z'), request: '', status: 304, bytes: null, user: null },
    ]);
  });

  test('refuses or counts a line that does not match', async () => {
    const path = writeFile('access.log', `${line}${line}restarted\n${line.replace('2326', 'many')}`);
    await expect(load(path, text({ pattern }))).rejects.toThrow(
      /access\.log, line 3: 'restarted' does not match.*onBadRow/,
    );
    const { pairs, examples } = await load(path, text({ pattern, onBadRow: 'skip' }));
    expect([pairs.length, examples]).toEqual([
      2,
      [expect.stringContaining('line 3'), expect.stringContaining("line 4, column 'bytes'")],
    ]);
  });

  test('types a group that first matches late', async () => {
    const rows = await valuesIn(
      writeFile('a.log', `${'ok\n'.repeat(40_000)}ok pump\n`),
      text({ pattern: 'ok( (?<who>.+))?' }),
    );
    expect([rows[0], rows.at(-1)]).toEqual([{ who: null }, { who: 'pump' }]);
  });

  test('checks its options', () => {
    expect(() => text({ pattern: /(\w+)/ })).toThrow(/named groups/);
    expect(() => text({ pattern: '(' })).toThrow(/not valid/);
    expect(() => text({ types: 'text' })).toThrow(/without a pattern/);
  });

  test.skipIf(!hasSharedData)('reads a syslog, whose times have no year and stay text', async () => {
    const syslog = /^(?<time>\w{3} +\d+ [\d:]+) (?<host>\S+) (?<program>\w+)\[(?<pid>\d+)\]: (?<message>.*)/;
    const frame = await readFrame(sharedData('real/OpenSSH_2k.log'), { inputFormat: text({ pattern: syslog }) });
    expect([frame.numRows, frame.toObjects()[0]]).toMatchObject([
      2000,
      { time: 'Dec 10 06:55:46', host: 'LabSZ', pid: 24200 },
    ]);
  });
});

describe('the format is inferred', () => {
  const inferred = async (path) => (await inferInputFormat(await expandInput(path))).name;

  test.each([
    ['text', '2024-01-01 12:00:00,123 INFO pump started ok\n2024-01-01 12:00:01,456 WARN pressure is low\n'],
    ['text', '2024-01-01 12:00:00 | INFO | pump started ok\n2024-01-01 12:00:01 | WARN | pressure is low\n'],
    ['text', '[2024-01-01 12:00:00] started\n[2024-01-01 12:00:01] stopped\n'],
    ['text', 'Hello World Bye World\nHello Hadoop Goodbye Hadoop\n'],
    ['text', 'Hello, world\nGoodbye, moon\n'],
    ['text', 'one\ntwo\n'],
    ['csv', 'time;note;v\n2024-01-01 12:00;all is well here;1,5\n2024-01-01 12:01;not so well now;2,5\n'],
    ['csv', 'Logger export, site 4\n# comment\nid\ttemp\na\t1\nb\t2\nc\t3\n'],
    ['csv', 'device,site\npump,north\n'],
    ['csv', 'device, site, v\npump, north, 1\nfan, south, 2\nfan, so'],
    ['csv', 'id  temp\npump  3.5\nfan  4\n'],
    ['csv', '1 2.5 3\n4 5 6\n'],
    ['jsonl', '{"a": 1, "b": 2}\n{"a": 2, "b": NaN}\n'],
  ])('as %s from %j', async (name, content) => expect(await inferred(writeFile('device.log.1', content))).toBe(name));

  test('not for a mixture, nor for unknown bytes', async () => {
    const folder = writeFiles({ 'a.csv': 'a\n1\n', 'notes.txt': 'Read me first\n', 'b.bin': Buffer.from([0, 1, 2]) });
    await expect(inferred(join(folder, '*.{csv,txt}'))).rejects.toThrow(
      /a\.csv is csv, but .*notes\.txt is text.*'\*\.csv'/,
    );
    await expect(inferred(join(folder, 'b.bin'))).rejects.toThrow(/neither text/);
  });

  test.skipIf(!hasSharedData).each([
    ['OpenSSH_2k.log', 'text'],
    ['LOGHUB-LICENSE.txt', 'text'],
    ['cmapss-train-FD001.txt', 'csv'],
    ['toa5-station-daily.dat', 'csv'],
  ])('for %s', async (file, name) => expect(await inferred(sharedData('real', file))).toBe(name));
});
