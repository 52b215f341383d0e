import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { execute } from '../../scripts/notebooks/jupyter.mts';
import { joined, plainOutput, readNotebook } from '../../scripts/notebooks/notebook.mts';
import { projectRoot } from '../support/files';

// A kernel starts on one core.
vi.setConfig({ maxConcurrency: 2 });

const filesIn = (folder, extension) =>
  readdirSync(join(projectRoot, folder))
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));

const read = (path) => readNotebook(join(projectRoot, path));
const codeCells = ({ cells }) => cells.filter(({ cell_type }) => cell_type === 'code');

async function run(path) {
  const cells = codeCells(JSON.parse(await execute(read(path))));
  expect(cells.map((cell) => cell.execution_count)).toEqual(cells.map((_, at) => at + 1));
  return cells;
}

describe.concurrent.each(filesIn('notebooks', '.ipynb'))('%s', (path) => {
  test('gives the results that checks/ expects of it', async () => {
    const { default: check } = await import(`./checks/${basename(path, '.ipynb')}.ts`);
    const cells = await run(path);
    const outputOf = (piece) => {
      const cell = cells.find(({ source }) => joined(source).includes(piece));
      expect(cell, `a cell that contains ${piece}`).toBeDefined();
      return plainOutput(cell);
    };
    await check({ text: cells.map(plainOutput).join('\n'), outputOf });
  });

  test("is saved with outputs, under 1 MB, and without a machine's paths", () => {
    const text = readFileSync(join(projectRoot, path), 'utf8');
    expect(codeCells(read(path)).filter((cell) => cell.execution_count === null)).toEqual([]);
    expect(Buffer.byteLength(text)).toBeLessThan(1e6);
    expect(text.match(/(?<![\w/:.])\/(tmp|home|root|work|Users|var)\/[\w-]*/g)).toBeNull();
  });
});

const pages = [...filesIn('.', '.md'), ...filesIn('docs', '.md')].filter((path) => codeCells(read(path)).length > 0);

test.concurrent.each(pages)('the examples of %s compile and run', run);
