import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { writeFile } from '../support/files';

/** Runs the command, and reports for each module from the pack whether V8 rejected its bytecode: null if it got none. */
function run(prelude) {
  const spy = writeFile(
    'spy.cjs',
    `${prelude}
    const vm = require('node:vm');
    const seen = new Set();
    vm.Script = class extends vm.Script {
      constructor(...args) { super(...args); seen.add(this.cachedDataRejected ?? null); }
    };
    process.on('exit', () => console.error(JSON.stringify([...seen])));`,
  );
  const log = writeFile('log.csv', 'x,y\n1,2\n3,6\n2,4\n7,14\n');
  const args = ['-r', spy, 'dist/src/cli/main.js', 'correlate', log, '--json'];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  return { findings: JSON.parse(stdout), rejected: JSON.parse(stderr.trim().split('\n').at(-1)) };
}

const findings = [{ a: 'x', b: 'y', r: 1 }];

it('starts from bytecode on the Node that built it', () => {
  expect(run('')).toMatchObject({ findings, rejected: [false] });
});

it('gives another build of Node no bytecode, and still runs', () => {
  const other = "Object.defineProperty(process, 'config', { value: { ...process.config, other: true } });";
  expect(run(other)).toMatchObject({ findings, rejected: [null] });
});
