import { randomUUID } from 'node:crypto';
import { type JobProgress, type JobSummary, jobEvents } from '../../job/events';
import type { MimeBundle } from '../views/html';
import { JobTally } from '../views/job-tally';
import { finishedView, runningView } from '../views/progress-view';
import type { Output } from './output';

const REDRAW_MS = 100;

/** One bar for a cell, however many jobs it runs. When the cell ends, the bar becomes a summary. */
export class CellProgress {
  private readonly running = new Map<number, JobProgress>();
  private finished = new JobTally();
  private shownNotes = new Set<string>();
  private displayId: string | null = null;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly output: Output) {
    jobEvents.on('progress', (progress) => {
      this.running.set(progress.job, progress);
      this.redrawSoon();
    });
    jobEvents.on('end', (summary: JobSummary) => {
      if (!this.running.delete(summary.job)) return;
      this.finished.add(summary);
      this.redrawSoon();
    });
  }

  startCell(): void {
    // A job that the last cell did not await goes on in this cell's bar.
    if (this.running.size > 0 && this.displayId) this.publish(finishedView(this.finished, this.shownNotes));
    else this.endCell();
    this.finished = new JobTally();
    this.shownNotes = new Set();
    this.displayId = null;
  }

  /** The summary leaves out the notes that a table of the cell shows. */
  noteShown(value: unknown): void {
    const notes = (value as { notes?: unknown } | null | undefined)?.notes;
    if (Array.isArray(notes)) for (const note of notes) this.shownNotes.add(note);
    if (this.displayId) this.redrawSoon();
  }

  endCell(): void {
    if (this.timer) this.redraw();
  }

  private redrawSoon(): void {
    if (this.displayId) this.timer ??= setTimeout(() => this.redraw(), REDRAW_MS);
    else this.redraw();
  }

  private redraw(): void {
    const [oldest] = this.running.values();
    this.publish(oldest ? runningView(oldest, this.finished.jobs) : finishedView(this.finished, this.shownNotes));
  }

  private publish(data: MimeBundle): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const type = this.displayId ? 'update_display_data' : 'display_data';
    this.displayId ??= randomUUID();
    this.output.publish(type, { data, metadata: {}, transient: { display_id: this.displayId } });
  }
}
