import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { buildKernels } from './build-kernels.mts';

const SPARK_SCRIPTS = ['driver.py', 'tsmr_executor.py'].map((name) => `src/backends/spark/${name}`);

rmSync('dist', { recursive: true, force: true });
await buildKernels('dist/src/simd');
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
for (const path of SPARK_SCRIPTS) cpSync(path, `dist/${path}`);
chmodSync('dist/src/cli/main.js', 0o755);
