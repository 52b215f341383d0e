import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';

// Not a literal in the import, because the compiler's declarations redeclare `require` for the whole project.
const COMPILER: string = 'assemblyscript/asc';
const ASSEMBLY = 'src/simd/assembly';
const COMPILED = 'node_modules/.cache/tsmr-kernels';
const FLAGS = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--use', 'abort='];

/** The text of a source file and of all that it imports. */
function sourcesOf(path: string, found = new Map<string, string>()): Map<string, string> {
  if (found.has(path)) return found;
  const text = readFileSync(path, 'utf8');
  found.set(path, text);
  for (const [, name] of text.matchAll(/from '(\.[^']*)'/g)) sourcesOf(join(dirname(path), `${name}.ts`), found);
  return found;
}

async function compile(entry: string, output: string): Promise<void> {
  const { main } = await import(COMPILER);
  const draft = `${output}.${process.pid}.wasm`;
  const { error, stderr } = await main([entry, '-o', draft, ...FLAGS]);
  if (error) throw new Error(`${entry} does not compile:\n${stderr}`);
  renameSync(draft, output);
}

/** Each folder of AssemblyScript with an `index.ts` becomes one WebAssembly module. Unchanged ones are reused. */
export async function buildKernels(folder: string): Promise<void> {
  mkdirSync(COMPILED, { recursive: true });
  const compiler = readFileSync('node_modules/assemblyscript/package.json', 'utf8');
  for (const name of readdirSync(ASSEMBLY)) {
    const entry = join(ASSEMBLY, name, 'index.ts');
    if (!existsSync(entry)) continue;
    const inputs = JSON.stringify([compiler, FLAGS, ...sourcesOf(entry)]);
    const output = join(COMPILED, `${name}-${createHash('sha256').update(inputs).digest('hex')}.wasm`);
    if (!existsSync(output)) await compile(entry, output);
    cpSync(output, join(folder, `${name}.wasm`));
  }
}
