import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { MessageChannel, type MessagePort, receiveMessageOnPort, SHARE_ENV } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import type { TaskMessage } from '../../job/spec';
import type { TaskOrder, TaskReply } from './task-order';

const IDLE_MS = 600_000;
/**
 * A worker's data lies outside its small heap, so V8 would make a full collection for every few batches. Workers have
 * no option for this, and the flag concerns only threads that start later.
 */
const ROOMY_HEAP = '--initial-old-space-size=64';

const pools = new Map<number, Piscina>();

export function hasWarmWorkers(): boolean {
  return pools.size > 0;
}

/** Jobs share one pool with a thread per core. Only a job that asks for more workers gets a larger one. */
function poolFor(workers: number): Piscina {
  const maxThreads = Math.max(workers, availableParallelism());
  const existing = pools.get(maxThreads);
  if (existing) return existing;
  const { Piscina } = require('piscina') as typeof import('piscina');
  setFlagsFromString(ROOMY_HEAP);
  const pool = new Piscina({
    filename: join(__dirname, 'worker.js'),
    name: 'work',
    minThreads: 1,
    maxThreads,
    idleTimeout: IDLE_MS,
    // A blocked event loop would stall users' timers, and the storage requests that go through the main thread.
    atomics: 'disabled',
    recordTiming: false,
    stricterFIFO: true,
    // Flags such as `--eval` or a test runner's loaders are meant for the main thread.
    execArgv: [],
    env: SHARE_ENV,
  });
  pool.on('error', (error) => console.error('Code that a finished task left running has failed:', error));
  pools.set(maxThreads, pool);
  return pool;
}

export interface Dispatch {
  readonly workers: number;
  /** Parcels of the order, which the worker takes over. */
  readonly transfer: readonly MessagePort[];
  /** Aborting it stops the thread, whatever it is doing. */
  readonly signal: AbortSignal;
  send(message: TaskMessage): void;
}

/** Rejects if the worker dies or is stopped. */
export async function runOnWorker(order: TaskOrder, { workers, transfer, signal, send }: Dispatch): Promise<TaskReply> {
  const { port1: ours, port2: port } = new MessageChannel();
  let reply: TaskReply | undefined;
  const receive = (message: TaskMessage | TaskReply): void => {
    if ('result' in message) reply = message;
    else if (!signal.aborted) send(message);
  };
  ours.on('message', receive);
  try {
    await poolFor(workers).run({ order, port }, { transferList: [port, ...transfer] as never, signal });
  } finally {
    for (let next = receiveMessageOnPort(ours); next && !signal.aborted; next = receiveMessageOnPort(ours)) {
      receive(next.message);
    }
    ours.close();
  }
  signal.throwIfAborted();
  return reply as TaskReply;
}
