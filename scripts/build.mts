import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

const ASSEMBLY = 'src/simd/assembly';
const COMPILED = '.cache/kernels';

function run(script: string, args: string[]): void {
  const { status } = spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** Each folder of AssemblyScript with an `index.ts` becomes one WebAssembly module. Unchanged ones are reused. */
function buildKernels(): void {
  mkdirSync(COMPILED, { recursive: true });
  const sources = readdirSync(ASSEMBLY, { recursive: true, encoding: 'utf8' }).map((name) => join(ASSEMBLY, name));
  const newest = Math.max(...sources.map((path) => statSync(path).mtimeMs));
  for (const entry of sources.filter((path) => basename(path) === 'index.ts')) {
    const name = `${basename(join(entry, '..'))}.wasm`;
    const output = join(COMPILED, name);
    if (!existsSync(output) || statSync(output).mtimeMs < newest) {
      const flags = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--use', 'abort='];
      run('node_modules/assemblyscript/bin/asc.js', [entry, '-o', output, ...flags]);
    }
    cpSync(output, join('dist/src/simd', name));
  }
}

rmSync('dist', { recursive: true, force: true });
buildKernels();
run('node_modules/typescript/bin/tsc', ['--noCheck']);
for (const name of ['driver.py', 'tsmr_executor.py'])
  cpSync(`src/backends/spark/${name}`, `dist/src/backends/spark/${name}`);
chmodSync('dist/src/cli/main.js', 0o755);
