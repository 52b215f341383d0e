import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

const PID_NAMESPACE = '/proc/self/ns/pid';

const clearers: (() => void)[] = [];
let self: string | undefined;

/** Names this process, in every one of its threads: a host, a container on that host, and a process id. */
export function thisOwner(): string {
  self ??= [
    hostname().replace(/\W/g, '').slice(0, 40),
    existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE).replace(/\D/g, '') : '',
    process.pid,
  ].join('_');
  return self;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** A process on another host or in another container cannot be asked, so it counts as alive. */
export function hasEnded(owner: string): boolean {
  const cut = owner.lastIndexOf('_') + 1;
  return owner.slice(0, cut) === thisOwner().replace(/\d+$/, '') && !isRunning(Number(owner.slice(cut)));
}

/** One listener serves any number of stores. It comes first, because LMDB closes its files in a listener of its own. */
export function atExit(clear: () => void): void {
  if (clearers.push(clear) > 1) return;
  process.prependOnceListener('exit', () => {
    for (const each of clearers) each();
  });
}

/** A name that no other file or folder has. The global `crypto` loads on first use. */
export function uniqueName(): string {
  return crypto.randomUUID().replaceAll('-', '').slice(0, 20);
}
