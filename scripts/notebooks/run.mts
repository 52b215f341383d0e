// Runs a notebook or a Markdown page in the kernel, and prints its outputs. A notebook is saved with them, in place
// or as TARGET. A page is saved, as a notebook, only if there is a TARGET.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execute } from './jupyter.mts';
import { joined, type Notebook, plainOutput, readNotebook } from './notebook.mts';

const [source, target = source?.endsWith('.ipynb') ? source : undefined] = process.argv.slice(2);

try {
  if (!source) throw new Error('Usage: npm run notebook -- SOURCE.ipynb|SOURCE.md [TARGET.ipynb]');
  const text = await execute(readNotebook(source));
  for (const cell of (JSON.parse(text) as Notebook).cells.filter(({ cell_type }) => cell_type === 'code')) {
    console.log(`>>> ${joined(cell.source).split('\n')[0]}\n${plainOutput(cell)}\n`);
  }
  if (target) {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
