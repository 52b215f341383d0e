import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dfs } from 'tsmr';
import { beforeEach, expect, it } from 'vitest';
import { runCommand } from '../support/command';
import { writeFiles } from '../support/files';
import { flipByte, freshStore } from './support';

// Layouts, wordings and exit codes are those of `hadoop fs` 3.4 and `hdfs fsck`.

process.env.HADOOP_USER_NAME = 'ops';
let local = '';

function tsmr(line, input?) {
  const { status, stdout, stderr } = runCommand(line.split(' '), {
    cwd: local,
    input,
    env: { ...process.env, TZ: 'Asia/Tokyo' },
  });
  return [status, stdout, stderr];
}
const fs = (line, input?) => tsmr(`fs ${line}`, input);
const printed = (...lines) => [0, lines.map((line) => `${line}\n`).join(''), ''];
const failed = (...lines) => [1, '', lines.map((line) => `${line}\n`).join('')];

beforeEach(async () => {
  freshStore();
  local = writeFiles({ 'a.txt': 'one\n', 'b.txt': 'two\n', 'tree/x/c.txt': 'three\n' });
  await dfs.write('/d/big', 'x'.repeat(1536));
  await dfs.write('/d/s/_hidden', 'AAAAA', { replication: 1 });
});

it('lists, counts and describes', async () => {
  expect(fs('-put -p a.txt /d')).toEqual(printed());
  const time = '\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d';
  expect(fs('-ls -h -S /d')[1]).toMatch(
    new RegExp(
      `^Found 3 items\n-rw-r--r--   3 ops supergroup      1.5 K ${time} /d/big\n.* 4 ${time} /d/a.txt\ndrwxr-xr-x   - ops supergroup          0 ${time} /d/s\n$`,
    ),
  );
  expect(fs('-ls -R -C hdfs:///d/s /d/{a,b}*')).toEqual(printed('hdfs:///d/s/_hidden', '/d/a.txt', '/d/big'));
  expect(fs('-du /d')).toEqual(printed('4     12    /d/a.txt', '1536  4608  /d/big', '5     5     /d/s'));
  expect(fs('-count /d')).toEqual(printed('           2            3               1545 /d'));
  expect(fs('-df')[1]).toMatch(/^Filesystem +Size +Used +Available +Use%\nhdfs:\/\/\/ +\d+ +4625 +\d+ +\d+%\n$/);
  const { mtime } = statSync(join(local, 'a.txt'));
  const utc = mtime.toISOString().slice(0, 19).replace('T', ' ');
  expect(fs('-stat %n|%b|%o|%r|%F|%u|%y /d/a.txt')).toEqual(printed(`a.txt|4|134217728|3|regular file|ops|${utc}`));
  expect(fs('-find /d -iname _H*')).toEqual(printed('/d/s/_hidden'));
  // The value is what a real HDFS gives for these five bytes.
  expect(fs('-checksum /d/s/*')).toEqual(
    printed('/d/s/_hidden\tMD5-of-0MD5-of-512CRC32C\t0000020000000000000000005e230f6691831c0cfe2fbcf0d2eda6b0'),
  );
  expect(['-d /d', '-z /d/big', '-e /none'].map((line) => fs(`-test ${line}`))).toEqual([
    printed(),
    failed(),
    failed(),
  ]);
});

it('copies in, around and out', async () => {
  expect(fs('-D dfs.blocksize=3 -Ddfs.replication=2 -put *.txt tree /d/s')).toEqual(printed());
  expect(await dfs.stat('/d/s/tree/x/c.txt')).toMatchObject({ blockSize: 3, replication: 2 });
  expect(fs('-put a.txt /d/s')).toEqual(failed("put: `/d/s/a.txt': File exists"));
  expect(fs('-put - piped', gzipSync('packed\n'))).toEqual(printed());
  expect(fs('-appendToFile b.txt a.txt /d/s/a.txt')).toEqual(printed());
  expect(fs('-text /user/ops/piped /d/s/a.txt')).toEqual(printed('packed', 'one', 'two', 'one'));
  expect(fs('-cp /d/s/tree /copy')).toEqual(printed());
  expect(fs('-mv /copy /d/big')).toEqual(failed("mv: `/d/big': File exists"));
  expect(fs('-get /copy out')).toEqual(printed());
  expect(fs('-getmerge -nl /d/s/*.txt merged')).toEqual(printed());
  expect(['out/x/c.txt', 'merged'].map((name) => readFileSync(join(local, name), 'utf8'))).toEqual([
    'three\n',
    'one\ntwo\none\n\ntwo\n\n',
  ]);
  expect(fs('-moveFromLocal a.txt b.txt /d/s')[0]).toBe(1);
  expect(fs('-moveFromLocal a.txt /')).toEqual(printed());
  expect(['a.txt', 'b.txt'].map((name) => existsSync(join(local, name)))).toEqual([false, true]);
  await dfs.append('/d/big', 'end');
  expect([fs('-head /d/big')[1], fs('-tail /d/big')[1]]).toEqual(['x'.repeat(1024), `${'x'.repeat(1021)}end`]);
});

it('changes and removes, and goes on after a path that fails', async () => {
  expect(fs('-mkdir /d /no/parent /new')).toEqual(
    failed("mkdir: `/d': File exists", "mkdir: `/no/parent': No such file or directory"),
  );
  expect(fs('-touchz /d/big /d/empty')).toEqual(failed("touchz: `/d/big': Not a zero-length file"));
  expect(fs('-rmdir /d /new')).toEqual(failed("rmdir: `/d': Directory is not empty"));
  expect(fs('-truncate 2 /d/big')).toEqual(printed('Truncated /d/big to length: 2'));
  expect(fs('-setrep -w 2 /d/s')).toEqual(printed('Replication 2 set: /d/s/_hidden'));
  expect([fs('-chmod -R go=,g+X /d'), fs('-chgrp plant /d/big')]).toEqual([printed(), printed()]);
  expect(await dfs.ls('/d')).toMatchObject([{ mode: '600', group: 'plant', size: 2 }, { size: 0 }, { mode: '710' }]);
  expect(fs('-createSnapshot /d before')).toEqual(printed('Created snapshot /d/.snapshot/before'));
  expect(fs('-rm /d/s /d/*.zip')).toEqual(
    failed("rm: `/d/s': Is a directory", "rm: `/d/*.zip': No such file or directory"),
  );
  expect(fs('-rm -f -skipTrash /none /d/big')).toEqual(printed('Deleted /d/big'));
  expect(fs('-rm -r /d/s')).toEqual([0, '', "Moved: 'hdfs:///d/s' to trash at: hdfs:///user/ops/.Trash/Current/d/s\n"]);
  expect(fs('-expunge')).toEqual(printed());
  expect([await dfs.ls('/user/ops/.Trash'), await dfs.cat('/d/.snapshot/before/big')]).toEqual([[], 'xx']);
});

it('refuses by name what it does not do, with the status of bad usage', () => {
  const refusals = {
    '-ls -e /': '-ls: Illegal option -e',
    '-setfacl -b /': '-setfacl: Unknown command',
    '-cp /d': '-cp: Not enough arguments: expected 2 but got 1',
    '-chmod 999 /d': '999',
    '-D dfs.blocksize=0 -put a.txt /': 'blockSize',
  };
  for (const [line, message] of Object.entries(refusals))
    expect(fs(line)).toEqual([255, '', expect.stringContaining(message)]);
});

it('stays inside the store, and keeps names from driving the terminal', async () => {
  const outside = join(local, 'a.txt');
  expect(fs(`-rm ../../../..${outside} /..${outside} file://${outside}`)[2].split('\n')).toHaveLength(4);
  expect(existsSync(outside)).toBe(true);
  await dfs.write('/odd/\x1b[2J\nx', '');
  expect(fs('-ls -C /odd')).toEqual(printed('/odd/\\u001b[2J\\nx'));
});

it('checks blocks, and stops and adds nodes', async () => {
  expect(tsmr('fsck /d/big -files -blocks')[1]).toMatch(
    /^\/d\/big 1536 bytes, replicated: replication=3, 1 block\(s\): {2}OK\n0\. BP-\w+:blk_\d+_\d+ len=1536 Live_repl=3\n[\s\S]*\nThe filesystem under path '\/d\/big' is HEALTHY\n$/,
  );
  const [{ name, replicas }] = (await dfs.report('/d/s')).files[0].blocks;
  const stopped = tsmr(`datanode stop ${replicas[0].node} --json`);
  expect(JSON.parse(stopped[1]).filter(({ state }) => state === 'stopped')).toMatchObject([{ id: replicas[0].node }]);
  expect(stopped[2]).toContain('1 of 2 files cannot be read');
  await dfs.startNode(replicas[0].node);
  flipByte(replicas[0].file, 0);
  expect(tsmr('fsck /')).toEqual([
    1,
    expect.stringMatching(`/d/s/_hidden: CORRUPT block .*${name}[^]*'/' is CORRUPT\n$`),
    '',
  ]);
  expect(fs('-cat /d/s/_hidden')).toEqual([1, '', expect.stringContaining(name)]);
  expect([tsmr('fsck /none')[0], tsmr('fsck / -move')[0]]).toEqual([0, 255]);
  expect(tsmr('datanode add')[1]).toMatch(/^ *4 +running/m);
});
