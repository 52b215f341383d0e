import { StringDecoder } from 'node:string_decoder';
import type { Request } from './wire';

type StreamName = 'stdout' | 'stderr';

/** Jupyter's server cuts off a kernel that sends over 1,000 messages a second, so bursts are merged. */
const WINDOW_MS = 50;
const MESSAGES_PER_WINDOW = 10;

/** Everything that cells print or show, in order. As in IPython, late output goes to the cell that ran last. */
export class Output {
  private request: Request | null = null;
  private pending: Record<StreamName, string> = { stdout: '', stderr: '' };
  private timer: NodeJS.Timeout | undefined;
  private windowStart = 0;
  private sentInWindow = 0;

  constructor() {
    this.redirect('stdout');
    this.redirect('stderr');
  }

  directTo(request: Request): void {
    this.flush();
    this.request = request;
  }

  publish(type: string, content: object): void {
    this.flush();
    this.send(type, content);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const pending = this.pending;
    this.pending = { stdout: '', stderr: '' };
    for (const [name, text] of Object.entries(pending)) if (text) this.send('stream', { name, text });
  }

  private send(type: string, content: object): void {
    if (!this.request?.content.silent) this.request?.publish(type, content);
  }

  // Sends at once when it may, since a cell that prints and then computes gives a timer no chance to run.
  private write(name: StreamName, text: string): void {
    this.pending[name] += text;
    const now = performance.now();
    if (now - this.windowStart > WINDOW_MS) [this.windowStart, this.sentInWindow] = [now, 0];
    if (this.sentInWindow++ < MESSAGES_PER_WINDOW) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), WINDOW_MS);
  }

  private redirect(name: StreamName): void {
    const stream = process[name];
    const original = stream.write.bind(stream);
    const decoder = new StringDecoder();
    // Jupyter may have been started on a terminal, but a cell is not one.
    stream.isTTY = false;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      if (!this.request) return original(chunk);
      this.write(name, typeof chunk === 'string' ? chunk : decoder.write(Buffer.from(chunk)));
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
  }
}
