import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { afterAll } from 'vitest';
import { capture } from '#dist/src/job/closure/capture';
import { locateStack } from '#dist/src/job/closure/stack';
import { projectRoot } from '../support/files';

const folder = join(projectRoot, 'dist/src/job/closure');

const worker = new Worker(
  `const { parentPort, workerData } = require('node:worker_threads');
  const { restore } = require(workerData + '/restore.js');
  const { checkUnchanged } = require(workerData + '/unchanged.js');
  parentPort.on('message', async ({ shipment, args }) => {
    try {
      const restored = await restore(shipment);
      const value = await restored.map(...args);
      checkUnchanged(restored);
      parentPort.postMessage({ value });
    } catch ({ message, stack, code }) {
      parentPort.postMessage({ error: { message, stack, code } });
    }
  });`,
  { eval: true, workerData: folder },
);
afterAll(() => worker.terminate());

/** Calls `map` in another thread, as a task does. */
export async function remotely(map, ...args) {
  worker.postMessage({ shipment: capture({ map }), args });
  const { value, error } = await new Promise((resolve) => worker.once('message', resolve));
  if (error) throw Object.assign(new Error(error.message), { code: error.code, stack: locateStack(error.stack) });
  return value;
}
