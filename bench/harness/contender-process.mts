import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { buildSync } from 'esbuild';
import { cachePath } from '../../scripts/cache.mts';
import { pythonFor } from './peer-python.mts';
import type { Answer, Contender } from './workload.mts';

const BENCH = join(import.meta.dirname, '..');

export interface Entry {
  readonly workload: string;
  readonly full: boolean;
  readonly caseName: string;
  readonly contender: string;
  readonly input: unknown;
}

/** Plain JavaScript, because a TypeScript loader would add to the time and memory of the process and its workers. */
function compile(workload: string): string {
  // Inside the package, where `tsmr` resolves.
  const outfile = join(BENCH, '../.cache/contenders', `${workload}.mjs`);
  const contents = `import { serve } from './harness/serve.mts';
    import { workload } from './workloads/${workload}.mts';
    await serve(workload);`;
  const stdin = { contents, resolveDir: BENCH };
  buildSync({
    stdin,
    outfile,
    bundle: true,
    packages: 'external',
    external: ['#dist/*'],
    platform: 'node',
    format: 'esm',
  });
  return outfile;
}

function commandLine(entry: Entry, contender: Contender<unknown>): string[] {
  if (typeof contender === 'function') return [process.execPath, compile(entry.workload), JSON.stringify(entry)];
  const file = join(BENCH, 'workloads', `${entry.workload}.py`);
  return [
    pythonFor(contender),
    join(BENCH, 'harness/serve.py'),
    file,
    contender.python,
    JSON.stringify(entry.input ?? null),
  ];
}

/** A contender in a process of its own, which stays warm between runs. */
export class ContenderProcess {
  readonly entry: Entry;
  private readonly child: ChildProcess;
  private readonly replies: AsyncIterator<string>;
  private readonly closed: Promise<unknown>;

  constructor(entry: Entry, contender: Contender<unknown>) {
    this.entry = entry;
    // These would hold OpenBLAS to slower kernels than the ones that it picks for the processor.
    const { OPENBLAS_CORETYPE: _, OPENBLAS_L2_SIZE: __, ...inherited } = process.env;
    const env = { ...inherited, TSMR_CACHE: cachePath(), TSMR_HOME: cachePath('bench', 'home') };
    const [program, ...args] = commandLine(entry, contender);
    this.child = spawn(program, args, { env, stdio: ['pipe', 2, 2, 'pipe'] });
    this.closed = new Promise((resolve) => this.child.on('exit', resolve));
    // A contender that has died is reported by `run`, which then gets no reply.
    this.child.stdin?.on('error', () => {});
    this.replies = createInterface({ input: this.child.stdio[3] as Readable })[Symbol.asyncIterator]();
  }

  async run(request: 'answer' | 'time'): Promise<{ ms: number; answer?: Answer }> {
    this.child.stdin?.write(`${request}\n`);
    const { done, value } = await this.replies.next();
    if (done) throw new Error(`${this.entry.contender} ended without an answer.`);
    return JSON.parse(value);
  }

  /** The most that the process has had resident, without its child processes. `null` on a system that does not tell. */
  peakBytes(): number | null {
    // `getrusage` would not do: a new process starts with its parent's peak.
    const status = `/proc/${this.child.pid}/status`;
    return existsSync(status) ? 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, 'utf8'))?.[1]) : null;
  }

  async close(): Promise<void> {
    this.child.stdin?.end();
    await this.closed;
  }
}
