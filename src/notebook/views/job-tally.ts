import { addCounters, type Counters, FILE_INPUT } from '../../job/counters';
import type { JobSummary } from '../../job/events';

/** What the finished jobs of a cell add up to. A cell may run thousands, so only one is kept whole. */
export class JobTally {
  jobs = 0;
  elapsedMs = 0;
  longest: JobSummary | null = null;
  readonly outcomes: Record<JobSummary['outcome'], number> = { succeeded: 0, failed: 0, cancelled: 0 };
  readonly counters: Counters = {};
  readonly notes = new Set<string>();

  /** Of files only: what a job is handed in memory may be a list of tasks, and no data. */
  get bytesRead(): number {
    return this.counters[FILE_INPUT]?.['Bytes Read'] ?? 0;
  }

  add(job: JobSummary): void {
    this.jobs++;
    this.elapsedMs += job.elapsedMs;
    this.outcomes[job.outcome]++;
    if (!this.longest || job.elapsedMs > this.longest.elapsedMs) this.longest = job;
    addCounters(this.counters, job.counters);
    for (const note of job.notes) this.notes.add(note);
  }
}
