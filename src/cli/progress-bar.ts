import type { WriteStream } from 'node:tty';
import { printable } from '../common/printable';
import { type JobProgress, jobEvents } from '../job/events';
import { fractionDone, progressText } from '../job/progress-text';

const BAR_CELLS = 24;
/** A job that is over before this shows no bar. */
const QUIET_MS = 200;
const REDRAW_MS = 80;

/** Draws running jobs on one line of a terminal, and wipes the line when a job ends. */
export function showProgress(terminal: WriteStream): void {
  let drawnAt: number | null = null;

  jobEvents.on('progress', (progress: JobProgress) => {
    if (progress.elapsedMs < (drawnAt === null ? QUIET_MS : drawnAt + REDRAW_MS)) return;
    drawnAt = progress.elapsedMs;
    const bar = '█'.repeat(Math.round(BAR_CELLS * fractionDone(progress))).padEnd(BAR_CELLS, '░');
    const line = printable(`${progress.name} ${bar} ${progressText(progress)}`);
    // Wrapping is off while the line is written, so that a narrow terminal cuts it and the next one replaces it.
    terminal.write(`\x1b[?7l\x1b[2K${line}\x1b[?7h\r`);
  });

  jobEvents.on('end', () => {
    if (drawnAt !== null) terminal.clearLine(0);
    drawnAt = null;
  });
}
