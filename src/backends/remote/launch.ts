import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { TsmrError } from '../../common/errors';
import { printable } from '../../common/printable';

const KEPT_LINES = 15;
const LINE_LENGTH = 400;
const JAVA_NOISE = /^\s+at [\w.$/<>]+\(.*\)( ~?\[.*\])?$|^\s+\.\.\. \d+ more|^\s*$| INFO /;

/** What a JVM wrote, less its stack frames and chatter, and safe to print. */
export function tellingLines(text: string): string[] {
  const lines = text.split('\n').filter((line) => !JAVA_NOISE.test(line));
  return lines.map((line) => printable(line.trimEnd().replaceAll('\t', '  ').slice(0, LINE_LENGTH)));
}

export interface Launch {
  readonly env: NodeJS.ProcessEnv;
  /** What to do if there is no such command. */
  readonly advice: string;
  onLine?(line: string): void;
}

/** `spark-submit` or `hadoop`, running. */
export class Launched {
  /** Resolves to whether it succeeded. */
  readonly ended: Promise<boolean>;
  private readonly child: ChildProcess;
  private readonly lines: string[] = [];

  constructor(command: string, args: string[], { env, advice, onLine }: Launch) {
    // In a group of its own, since an interrupt goes to the whole group and has to stop only the job.
    this.child = spawn(command, args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    for (const input of this.outputs) {
      createInterface({ input }).on('line', (line) => {
        onLine?.(line);
        this.lines.push(...tellingLines(line));
        this.lines.splice(0, this.lines.length - KEPT_LINES);
      });
    }
    this.ended = new Promise((resolve, reject) => {
      this.child.on('close', (code) => resolve(code === 0));
      this.child.on('error', ({ code }: NodeJS.ErrnoException) => {
        reject(new TsmrError('MISSING_DEPENDENCY', `Cannot run ${command} (${code}). ${advice}`));
      });
    });
  }

  get lastWords(): string {
    return this.lines.join('\n');
  }

  /** Whether this process waits for it before exiting. */
  hold(isHeld: boolean): void {
    for (const handle of [this.child, ...this.outputs]) handle[isHeld ? 'ref' : 'unref']();
  }

  kill(): void {
    this.child.kill();
  }

  private get outputs(): Socket[] {
    return [this.child.stdout, this.child.stderr] as Socket[];
  }
}
