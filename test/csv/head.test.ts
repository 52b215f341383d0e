import { expect, test } from 'vitest';
import { runCommand } from '../support/command';
import { writeFile } from '../support/files';

test('head shows the dialect, the types, the first rows and the notes', () => {
  const { stdout, stderr } = runCommand([
    'head',
    writeFile('a.csv', 'Export 1\nwho;t\n007;1,5\n\x1b[2J;2\nc;3\n'),
    '-n',
    '2',
  ]);
  expect(stdout).toMatch(/separator ';', decimal ','.*\n\nwho +t\ntext +number\n/);
  expect(stdout).toMatch(/007 +1\.5\n\\u001b\[2J +2\n$/);
  expect(stderr).toContain("'Export 1'");
});

test('read options are flags', () => {
  const flags = '--no-header --names at,id,v --types id=text --missing -200 --time-format day-first --time-zone +01:00';
  const { stdout } = runCommand(['head', writeFile('a.csv', '01/02/2024,1,-200.0\n'), '--json', ...flags.split(' ')]);
  expect(JSON.parse(stdout).rows).toEqual([{ at: '2024-01-31T23:00:00.000Z', id: '1', v: null }]);
});

test('a flag that several formats have leaves the format to the file', () => {
  const { stdout } = runCommand(['head', writeFile('a.jsonl', '{"v":-1}\n{"v":2}\n'), '--json', '--missing', '-1']);
  expect(JSON.parse(stdout)).toMatchObject({ format: 'jsonl', rows: [{ v: null }, { v: 2 }] });
});
