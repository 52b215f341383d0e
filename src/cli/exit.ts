import { CommanderError } from 'commander';
import { TsmrError } from '../common/errors';
import { printableLines } from '../common/printable';
import { withFlagHints } from './flag-hints';

const EXIT = { failure: 1, usage: 2, interrupted: 130, terminated: 143 } as const;

let cancelled: { readonly controller: AbortController; status: number } | undefined;

/** Aborts on Ctrl-C or SIGTERM, so that a job can clean up. A second signal ends the process at once. */
export function interruptSignal(): AbortSignal {
  if (!cancelled) {
    const state = { controller: new AbortController(), status: 0 };
    const onSignal = (status: number) => (): void => {
      if (state.status) process.exit(status);
      state.status = status;
      state.controller.abort();
    };
    process.on('SIGINT', onSignal(EXIT.interrupted)).on('SIGTERM', onSignal(EXIT.terminated));
    cancelled = state;
  }
  return cancelled.controller.signal;
}

/** A reader such as `head` closes the pipe when it has seen enough, which is no failure. */
export function exitOnClosedPipe(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') fail(error);
      process.exit();
    });
  }
}

function report(message: string, status: number): void {
  process.stderr.write(`tsmr: ${printableLines(withFlagHints(message))}\n`);
  process.exitCode = status;
}

/** Reports an error and sets the exit status. Only an error that the user cannot act on shows its stack. */
export function fail(error: unknown): void {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  else if (cancelled?.status) report('Cancelled.', cancelled.status);
  else if (error instanceof TsmrError) report(error.message, error.code === 'BAD_ARGUMENT' ? EXIT.usage : EXIT.failure);
  else if (error instanceof Error) report('syscall' in error ? error.message : String(error.stack), EXIT.failure);
  else report(String(error), EXIT.failure);
}
