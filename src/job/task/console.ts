import { Console } from 'node:console';
import { Writable } from 'node:stream';
import type { TaskMessage } from '../spec';

/**
 * Sends this thread's console and standard streams to `send`, at once and in order with a task's other messages.
 * A worker's own streams deliver late, and lose what is pending when the worker is stopped.
 */
export function redirectConsole(send: (message: TaskMessage) => void): void {
  const [stdout, stderr] = (['stdout', 'stderr'] as const).map((stream) => {
    const writable = new Writable({
      write(chunk: Buffer, _encoding: string, done: () => void): void {
        send({ kind: 'log', stream, text: chunk.toString() });
        done();
      },
    });
    Object.defineProperty(process, stream, { value: writable, configurable: true });
    return writable;
  });
  Object.assign(console, new Console({ stdout, stderr }));
}
