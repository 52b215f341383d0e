// Every expected output here is what the real `hadoop fs` prints in the same run. Two known differences are left
// out: Hadoop reports missing paths before other errors, and its `-mkdir` names a missing parent by its full URI.
import { beforeAll, describe, expect, it } from 'vitest';
import { splitUri } from '#dist/src/storage/paths';
import { commandPath } from '../support/command';
import { writeFiles } from '../support/files';
import { cluster, newPath, runProgram } from './support';

const LINES = Array.from({ length: 400 }, (_, line) => `reading ${line}\n`).join('');

// They run in order, each shell in a folder of its own, for which @ stands.
const COMMANDS = [
  '-mkdir -p @/a/b @/empty',
  '-mkdir @/a',
  '-put log.txt note.txt @/a',
  '-put log.txt @/a',
  '-cp @/a/log.txt @/a/b/copy.txt',
  '-mv @/a/note.txt @/missing @/a/b',
  '-appendToFile note.txt @/a/log.txt',
  '-touchz @/a/_zero',
  '-chmod -R g+w,o-r @/a/b',
  '-chown pump:plant @/a/log.txt',
  '-setrep 2 @/a/log.txt',
  '-truncate 0 @/a/b/copy.txt',
  '-ls @/a @/empty @/missing @/a/*/n*',
  '-ls -R -h @',
  '-du -v @/a',
  '-du -s -h @/a @/empty',
  '-count -v @ @/a/log.txt',
  '-stat %n,%b,%o,%r,%F,%a,%A,%u,%g @/a @/a/log.txt',
  '-checksum @/a/log.txt @/a/_zero',
  '-cat @/none* @/a/b/note.txt @/a',
  '-tail @/a/log.txt',
  '-find @ -name *.txt',
  '-test -z @/a/log.txt',
  '-rmdir @/a @/empty',
  '-rm @/a',
  '-rm -r -skipTrash @/a/b @/missing',
];

describe('tsmr fs beside hadoop fs', () => {
  const [ours, theirs] = [newPath(), newPath()].map((path) => splitUri(path).path);
  let cwd = '';
  beforeAll(() => {
    cwd = writeFiles({ 'log.txt': LINES, 'note.txt': 'température\n' });
  });

  async function run(program, first, command, root) {
    const { status, stdout, stderr } = await runProgram(
      program,
      [...first, ...command.replaceAll('@', root).split(' ')],
      { cwd },
    );
    const plain = (text) => text.replaceAll(root, '@').replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, 'TIME');
    return { status, stdout: plain(stdout), stderr: plain(stderr) };
  }

  it.each(COMMANDS)('%s', async (command) => {
    const [actual, expected] = await Promise.all([
      run(process.execPath, [commandPath, 'fs', '-fs', cluster.webHdfs], command, ours),
      run(cluster.command, ['fs'], command, theirs),
    ]);
    expect(actual).toEqual(expected);
  });
});
