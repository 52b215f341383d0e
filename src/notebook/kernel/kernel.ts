import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import ts from '@typescript/typescript6';
import { mimeBundle } from '../views/mime-bundle';
import { CellProgress } from './cell-progress';
import { Output } from './output';
import { Session } from './session';
import { reportError } from './traceback';
import { type Channel, PROTOCOL_VERSION, type Request } from './wire';

const KERNEL_INFO = {
  protocol_version: PROTOCOL_VERSION,
  implementation: 'tsmr',
  implementation_version: require('../../../../package.json').version,
  banner: 'tsmr: MapReduce and correlation search in TypeScript',
  help_links: [],
  language_info: {
    name: 'typescript',
    version: ts.version,
    mimetype: 'text/typescript',
    file_extension: '.ts',
    pygments_lexer: 'typescript',
    codemirror_mode: 'typescript',
  },
};

/** Long enough for the cells that were sent together with a failed one to arrive. */
const DRAIN_MS = 20;

// Jupyter counts positions in code points, and JavaScript in UTF-16 units.
const toOffset = (code: string, position: number): number => [...code].slice(0, position).join('').length;
const toPosition = (code: string, offset: number): number => [...code.slice(0, offset)].length;

/** Answers Jupyter's requests, those of the shell channel one at a time. */
export class Kernel {
  private readonly output = new Output();
  private readonly session = new Session((...values) => {
    for (const value of values) this.display(value);
  });
  private readonly progress = new CellProgress(this.output);
  private readonly waiting: Request[] = [];
  private readonly aborted = new WeakSet<Request>();
  private readonly awaited: Promise<void>[] = [];
  private count = 0;

  async receive(request: Request, channel: Channel): Promise<void> {
    if (channel === 'control') return this.handle(request);
    if (this.waiting.push(request) > 1) return;
    for (; this.waiting.length > 0; this.waiting.shift()) await this.handle(this.waiting[0]);
  }

  interrupt(): void {
    this.session.interrupt();
  }

  /** For an error that no cell is waiting on. It must not end the kernel. */
  reportStray(error: unknown): void {
    process.stderr.write(`Uncaught ${reportError(error, this.session).traceback.join('\n')}\n`);
  }

  private async handle(request: Request): Promise<void> {
    request.publish('status', { execution_state: 'busy' });
    try {
      const content = await this.answer(request);
      if (content) request.reply({ status: 'ok', ...content });
    } catch (error) {
      request.reply({ status: 'error', execution_count: this.count, ...reportError(error, this.session) });
    }
    request.publish('status', { execution_state: 'idle' });
  }

  private answer(request: Request): object | null {
    const { checker } = this.session;
    const {
      code = '',
      cursor_pos = 0,
      restart,
    } = request.content as { code?: string; cursor_pos?: number; restart?: boolean };
    switch (request.type) {
      case 'kernel_info_request':
        // The client now takes a while to finish connecting, and the user to type.
        setImmediate(() => checker.warmUp());
        return KERNEL_INFO;
      case 'execute_request':
        return this.aborted.has(request) ? { status: 'aborted' } : this.execute(request, code);
      case 'complete_request': {
        const { candidates, start, end } = checker.complete(code, toOffset(code, cursor_pos));
        const range = { cursor_start: toPosition(code, start), cursor_end: toPosition(code, end) };
        return { matches: candidates, ...range, metadata: {} };
      }
      case 'inspect_request': {
        const text = checker.describe(code, toOffset(code, cursor_pos));
        return { found: text !== null, data: text === null ? {} : { 'text/plain': text }, metadata: {} };
      }
      case 'is_complete_request': {
        const { completed, indent } = checker.isComplete(code);
        return completed ? { status: 'complete' } : { status: 'incomplete', indent };
      }
      case 'history_request':
        return { history: [] };
      case 'comm_info_request':
        return { comms: {} };
      case 'interrupt_request':
        this.interrupt();
        return {};
      case 'shutdown_request':
        void this.shutDown();
        return { restart };
      default:
        return null;
    }
  }

  async shutDown(): Promise<never> {
    this.interrupt();
    await sleep(DRAIN_MS);
    process.exit(0);
  }

  private async execute(request: Request, code: string): Promise<object> {
    const { silent, store_history = true, stop_on_error = true } = request.content;
    if (!silent && store_history) this.count++;
    const execution_count = this.count;
    this.output.directTo(request);
    this.output.publish('execute_input', { code, execution_count });
    this.progress.startCell();
    try {
      const value = await this.session.run(code, execution_count);
      await this.session.unlessInterrupted(Promise.all(this.awaited.splice(0)));
      if (value !== undefined) this.show('execute_result', value, { execution_count });
      this.progress.endCell();
      this.output.flush();
      return { execution_count, user_expressions: {}, payload: [] };
    } catch (error) {
      await sleep(DRAIN_MS);
      this.progress.endCell();
      const report = reportError(error, this.session);
      this.output.publish('error', report);
      if (stop_on_error && !silent) for (const queued of this.waiting) this.aborted.add(queued);
      return { status: 'error', execution_count, ...report };
    }
  }

  /** A promise, such as a plot that is still reading its data, keeps its place and is shown there once it is ready. */
  private display(value: unknown): void {
    if (!(value instanceof Promise)) {
      this.show('display_data', value);
      return;
    }
    const transient = { display_id: randomUUID() };
    this.output.publish('display_data', { data: { 'text/plain': '…' }, metadata: {}, transient });
    const shown = value.then((ready) => this.show('update_display_data', ready, { transient }));
    this.awaited.push(shown.catch((error) => this.reportStray(error)));
  }

  private show(type: string, value: unknown, more: object = {}): void {
    const data = mimeBundle(value);
    this.progress.noteShown(value);
    this.output.publish(type, { data, metadata: {}, ...more });
  }
}
