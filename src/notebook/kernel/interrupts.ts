// Jupyter interrupts with SIGINT. Only `vm`'s `breakOnSigint` can stop code that does not yield, but each time such
// a script ends, the signal is fatal until a listener is back in place. So a thread sleeps inside one for good.
// The signal goes to the script that began last: a cell's if one is running, and otherwise that thread's.
import { type EventEmitter, once } from 'node:events';
import { Script } from 'node:vm';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

/** How long the main thread has to hear an interrupt before it is taken to be in an endless loop. */
const PATIENCE_MS = 250;

const SLOT = 'tsmr.interruptible';
const callSlot = new Script(`globalThis[Symbol.for('${SLOT}')]()`, { filename: __filename });

export class Interrupted extends Error {
  override readonly name: string = 'Interrupted';

  constructor() {
    super('The cell was stopped. Its variables, and those of earlier cells, are kept.');
  }
}

/** Runs synchronous code. An interrupt stops it wherever it is, with an `Interrupted`. */
export function interruptibly<Result>(action: () => Result): Result {
  Reflect.set(globalThis, Symbol.for(SLOT), action);
  try {
    return callSlot.runInThisContext({ breakOnSigint: true, displayErrors: false });
  } catch (error) {
    throw (error as NodeJS.ErrnoException)?.code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED' ? new Interrupted() : error;
  }
}

/** Calls `listener` for each interrupt that comes outside `interruptibly`. Resolves once none can be fatal. */
export async function onInterrupt(listener: () => void): Promise<void> {
  // Node would take the signal back as soon as a cell or a package listened for it.
  const emitter: EventEmitter = process;
  for (const watcher of emitter.listeners('newListener')) {
    emitter.off('newListener', watcher as () => void);
    emitter.on('newListener', (event, added) => event === 'SIGINT' || watcher(event, added));
  }
  const unheard = new Int32Array(new SharedArrayBuffer(4));
  const sentry = new Worker(__filename, { workerData: unheard });
  await once(sentry, 'message');
  sentry.on('message', () => {
    Atomics.store(unheard, 0, 0);
    listener();
  });
}

/** Its first message says that it is ready, and each later one stands for an interrupt. */
function keepWatch(unheard: Int32Array): never {
  const never = new Int32Array(new SharedArrayBuffer(4));
  for (let isInterrupt = false; ; isInterrupt = true) {
    try {
      interruptibly(() => {
        Atomics.store(unheard, 0, Number(isInterrupt));
        parentPort?.postMessage(null);
        Atomics.wait(never, 0, 0, PATIENCE_MS);
        if (Atomics.load(unheard, 0)) new Worker(require.resolve('./loop-breaker'), { workerData: unheard });
        Atomics.wait(never, 0, 0);
      });
    } catch {
      // The next round reports it.
    }
  }
}

if (!isMainThread) interruptibly(() => keepWatch(workerData));
