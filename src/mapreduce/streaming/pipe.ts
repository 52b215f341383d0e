import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { TsmrError } from '../../common/errors';
import { formatDuration } from '../../common/units';
import { withLineFeeds } from '../../formats/line-blocks';
import type { TaskContext } from '../../job/logic';
import { Reporter } from './reporter';
import type { StreamingArgs } from './spec';

const HELD_BYTES = 2 ** 20;
const LONGEST_LINE = 2 ** 28;

export interface Launch {
  readonly role: 'mapper' | 'combiner' | 'reducer';
  readonly command: readonly string[];
  readonly folder: string | undefined;
  readonly environment: NodeJS.ProcessEnv;
}

/** One run of a program: lines in, lines out. Neither side is held in memory beyond a block. */
export class Pipe {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly reporter: Reporter;
  private readonly silence: NodeJS.Timeout | undefined;
  private lines = '';
  private unfinished = '';
  private afterReturn = false;
  private closed = false;
  private failure: TsmrError | undefined;
  private wake: () => void = () => {};

  constructor(
    private readonly launch: Launch,
    { running, silenceMs }: StreamingArgs,
    context: TaskContext,
  ) {
    const [program, ...args] = launch.command;
    this.reporter = new Reporter(context);
    this.child = spawn(program, args, { cwd: launch.folder, env: launch.environment });
    const { stdin, stdout, stderr, pid = 0 } = this.child;
    const slot = running.findIndex((_, index) => Atomics.compareExchange(running, index, 0, pid) === 0);
    const silent = `was silent for ${formatDuration(silenceMs)}. Print a reporter:status: line on standard error now and then`;
    if (silenceMs > 0)
      this.silence = setTimeout(() => this.fail(`${silent}, or raise mapreduce.task.timeout.`), silenceMs);

    // A program may stop reading early, as `head` does. Its exit status tells whether that is a failure.
    stdin.on('error', () => {});
    stdout.setEncoding('latin1').on('data', (text: string) => this.receive(text));
    stderr.setEncoding('utf8').on('data', (text: string) => {
      this.silence?.refresh();
      this.reporter.take(text);
    });
    this.child.on('error', (error: NodeJS.ErrnoException) => this.fail(startProblem(error)));
    this.child.on('exit', () => slot >= 0 && Atomics.store(running, slot, 0));
    this.child.on('close', (status, signal) => {
      clearTimeout(this.silence);
      this.reporter.take('\n');
      if (status !== 0) this.fail(signal ? `was ended by ${signal}.` : `exited with status ${status}.`);
      if (this.unfinished !== '') this.lines += `${this.unfinished}\n`;
      this.closed = true;
      this.wake();
    });
  }

  /** Writes a block, and yields the blocks that come back meanwhile. */
  feed(block: string): AsyncGenerator<string> {
    let written = false;
    this.child.stdin.write(block, 'latin1', () => {
      written = true;
      this.silence?.refresh();
      this.wake();
    });
    return this.outputUntil(() => written);
  }

  /** Ends the input, and yields the rest of the output. */
  finish(): AsyncGenerator<string> {
    this.child.stdin.end();
    return this.outputUntil(() => this.closed);
  }

  stop(): void {
    clearTimeout(this.silence);
    this.child.kill('SIGKILL');
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream.destroy();
  }

  private async *outputUntil(isDone: () => boolean): AsyncGenerator<string> {
    for (;;) {
      if (this.failure) throw this.failure;
      const done = isDone();
      if (this.lines !== '' && (done || this.lines.length >= HELD_BYTES)) {
        const block = this.lines;
        this.lines = '';
        this.child.stdout.resume();
        yield block;
      } else if (done) {
        return;
      } else {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    }
  }

  private receive(raw: string): void {
    this.silence?.refresh();
    const text = withLineFeeds(this.afterReturn && raw.startsWith('\n') ? raw.slice(1) : raw);
    this.afterReturn = raw.endsWith('\r');
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) this.lines += this.unfinished + text.slice(0, end);
    this.unfinished = end > 0 ? text.slice(end) : this.unfinished + text;
    if (this.unfinished.length > LONGEST_LINE)
      this.fail('wrote a line of over 256 MiB. End each record with a newline.');
    if (this.lines.length < HELD_BYTES) return;
    this.child.stdout.pause();
    this.wake();
  }

  private fail(problem: string): void {
    const { role, command } = this.launch;
    const message = `The ${role} \`${command.join(' ')}\` ${problem}${this.reporter.lastWords()}`;
    this.failure ??= new TsmrError('TASK_FAILED', message);
    this.stop();
    this.wake();
  }
}

function startProblem({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'EACCES') return 'is not executable. Run `chmod +x` on it, or put its interpreter in front.';
  if (code !== 'ENOENT') return `could not start: ${message}.`;
  return (
    'could not start: it is neither among -files nor on the PATH, or its #! line names a missing interpreter or ' +
    'ends in a Windows line break. No shell is used.'
  );
}
