import type { Format } from '../formats/format';
import type { Counters } from '../job/counters';
import type { JobSummary } from '../job/events';

/** Stored pairs: the result of a job or of `toDfs`. Pass it to the next job, or load it with `fromDfs`. */
export class Dataset {
  /** @internal */
  constructor(path: string, format: Format, summary: JobSummary | null) {
    this.path = path;
    this.format = format;
    this.summary = summary;
  }

  /** The folder of part files. A dataset that was given no `output` lasts as long as this process. */
  readonly path: string;
  /** The format that it was written in. */
  readonly format: Format;
  /** The tasks, counters and notes of the job that made it; `null` after `toDfs`. */
  readonly summary: JobSummary | null;

  /** By group and name, as in Hadoop: `counters['Map-Reduce Framework']['Map input records']`. */
  get counters(): Counters {
    return this.summary?.counters ?? {};
  }

  /** What was inferred, skipped or suspicious in the job's input. */
  get notes(): readonly string[] {
    return this.summary?.notes ?? [];
  }

  toString(): string {
    return this.path;
  }
}
