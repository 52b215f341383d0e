import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot, scratchFolder } from '../support/files';
import { startKernel } from './client';

test("the library works in tslab's own kernel, with the variables of earlier cells", async () => {
  const root = scratchFolder();
  const [spec, modules] = [join(root, 'jupyter/kernels/tslab'), join(root, 'work/node_modules')];
  for (const folder of [spec, modules]) mkdirSync(folder, { recursive: true });
  const tslab = join(projectRoot, 'node_modules/tslab/bin/tslab');
  const argv = [process.execPath, tslab, 'kernel', '--config-path', '{connection_file}'];
  writeFileSync(join(spec, 'kernel.json'), JSON.stringify({ argv, display_name: 'tslab', language: 'typescript' }));
  symlinkSync(projectRoot, join(modules, 'tsmr'));
  symlinkSync(join(projectRoot, 'node_modules/simple-statistics'), join(modules, 'simple-statistics'));

  const { run, stop } = startKernel(root, 'tslab');
  try {
    await run(`import { Frame, fromDfs, keyval, mapreduce } from 'tsmr';
      import { sum } from 'simple-statistics';
      let factor = 2; const unrelated = Promise.resolve(); const input = Frame.from({ v: [1, 2] });`);
    await run('function scaled(x: number) { return x * factor }');
    await run('factor = 10');
    const { printed } = await run(`const offset = 1;
      const out = await mapreduce(input, (_, log) => keyval('k', scaled(sum(log.col('v').toArray())) + offset));
      console.log(JSON.stringify((await fromDfs(out)).pairs()));`);
    expect(printed).toBe('[["k",31]]\n');
    expect((await run('await mapreduce(input, () => { factor++ })')).printed).toContain('assigns to `factor`');
  } finally {
    await stop();
  }
});
