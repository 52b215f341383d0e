// A thread for an interrupt that the main thread does not hear. That thread is then in code which Node resumed by
// itself, such as a timer's callback, and only V8's debugger can reach it. An in-process session opens no port.
import { once } from 'node:events';
import { type Debugger, Session } from 'node:inspector/promises';
import { isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import { pathOfUrl } from '../../job/closure/inspector';
import { isLibraryFile } from '../../job/closure/library';

const RETRY_MS = 250;

/** Code that the user's code did not call, such as a type check, is left to finish. */
async function breakLoops(unheard: Int32Array): Promise<void> {
  const session = new Session();
  session.connectToMainThread();
  const userScripts = new Set<string>();
  session.on('Debugger.scriptParsed', ({ params }) => {
    const path = pathOfUrl(params.url);
    if (isAbsolute(path) && !isLibraryFile(path)) userScripts.add(params.scriptId);
  });
  // A session does not keep its thread alive.
  const alive = setInterval(() => {}, RETRY_MS);
  await session.post('Debugger.enable');
  for (; Atomics.load(unheard, 0); await sleep(RETRY_MS)) {
    const [[paused]] = await Promise.all([once(session, 'Debugger.paused'), session.post('Debugger.pause')]);
    const { callFrames }: Debugger.PausedEventDataType = paused.params;
    const isStuck =
      Atomics.load(unheard, 0) === 1 && callFrames.some(({ location }) => userScripts.has(location.scriptId));
    await session.post('Debugger.resume', { terminateOnResume: isStuck });
  }
  session.disconnect();
  clearInterval(alive);
}

void breakLoops(workerData);
