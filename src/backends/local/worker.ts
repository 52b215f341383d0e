import type { MessagePort } from 'node:worker_threads';
import { redirectConsole } from '../../job/task/console';
import { configureStorage } from '../../storage/registry';
import { execute } from './execute';
import { portsOf, wrap } from './segments';
import type { TaskOrder } from './task-order';

let currentPort: MessagePort | undefined;
redirectConsole((message) => currentPort?.postMessage(message));

/** The pool's entry point. The reply follows the task's messages on one port, so that none arrives after it. */
export async function work({ order, port }: { order: TaskOrder; port: MessagePort }): Promise<void> {
  currentPort = port;
  configureStorage(order.spec.storage);
  const reply = await execute(order, (message) => port.postMessage(message));
  const returned = 'batches' in reply.result ? reply.result.batches : [];
  const segments = reply.segments.map(wrap);
  port.postMessage({ ...reply, segments }, [
    ...portsOf(segments),
    ...returned.map(({ buffer }) => buffer as ArrayBuffer),
  ]);
}
