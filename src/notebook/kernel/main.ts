// Jupyter runs this file, with the path of a connection file.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { tsmrHome } from '../../storage/home';
import { isRunning } from '../../storage/owner';
import { onInterrupt } from './interrupts';
import type { Kernel } from './kernel';
import { bindSockets } from './wire';

const PARENT_CHECK_MS = 1000;

async function main(connectionFile: string): Promise<void> {
  enableCompileCache(join(tsmrHome(), 'compiled'));
  // While TypeScript loads, the client connects and the thread starts.
  const serve = await bindSockets(connectionFile);
  const interruptible = onInterrupt(() => kernel.interrupt());
  const kernel: Kernel = new (require('./kernel').Kernel)();
  await interruptible;

  // Jupyter sets this unless the kernel is meant to outlive it.
  const parent = Number(process.env.JPY_PARENT_PID);
  if (parent) setInterval(() => isRunning(parent) || kernel.shutDown(), PARENT_CHECK_MS);
  process.on('SIGTERM', () => kernel.shutDown());
  process.on('uncaughtException', (error) => kernel.reportStray(error));
  process.on('unhandledRejection', (error) => kernel.reportStray(error));
  await serve((request, channel) => kernel.receive(request, channel));
}

main(process.argv[2]).catch((error) => {
  console.error(error);
  process.exit(1);
});
