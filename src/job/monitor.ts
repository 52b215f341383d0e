import { counted, formatCount } from '../common/units';
import { PASSED_OVER } from '../formats/format';
import { addCount, addCounters, type Counters, FRAMEWORK, JOB } from './counters';
import { type JobSummary, jobEvents, type Phase, type TaskRecord } from './events';
import type { Split, TaskMessage, TaskSuccess } from './spec';
import { SKIPPED_EXAMPLES } from './task/task-state';

/** One attempt at a task, as a backend reports it. */
export interface Attempt {
  readonly phase: Phase;
  readonly task: number;
  /** From 1. */
  readonly attempt: number;
  readonly worker: string;
  /** On the clock of `JobMonitor.elapsedMs`. */
  readonly startMs: number;
  readonly endMs?: number;
  /** `null` when the attempt failed or was lost. */
  readonly result: TaskSuccess | null;
}

// Hadoop reports these even when they are 0.
const ALWAYS_COUNTED = [
  'Map input records',
  'Map output records',
  'Combine input records',
  'Combine output records',
  'Reduce input groups',
  'Reduce input records',
  'Reduce output records',
  'Spilled Records',
];

let jobsStarted = 0;

function skippedNote(results: readonly TaskSuccess[]): string[] {
  const rows = results.reduce((total, { skipped }) => total + skipped.rows, 0);
  const examples = results.flatMap(({ skipped }) => skipped.examples).slice(0, SKIPPED_EXAMPLES);
  if (rows === 0) return [];
  return [[`Skipped ${counted(rows, 'bad row')}.`, ...examples].join('\n  ')];
}

/** Only the job knows the totals of what its readers passed over. */
function passedOverNote(counters: Counters): string[] {
  const totals = Object.entries(counters[PASSED_OVER] ?? {}).map(([what, count]) => `${formatCount(count)} ${what}`);
  return totals.length > 0 ? [`Passed over: ${totals.join(', ')}.`] : [];
}

/** Follows one job on the calling thread: relays what its tasks say, and sums up at the end. */
export class JobMonitor {
  private readonly job = ++jobsStarted;
  private readonly startedAt = performance.now();
  private readonly records: TaskRecord[] = [];
  private splitBytes: number[] = [];
  private totalBytes = 0;
  private mappedBytes: number[] = [];
  private bytesRead = 0;
  private reducers = 0;
  private reduced = new Set<number>();
  private status = '';

  constructor(private readonly name: string) {}

  get elapsedMs(): number {
    return performance.now() - this.startedAt;
  }

  /** Called again when the job starts over. */
  begin(splits: readonly Split[], reducers: number): void {
    this.splitBytes = splits.map((split) => split.bytes);
    this.totalBytes = this.splitBytes.reduce((total, bytes) => total + bytes, 0);
    this.mappedBytes = splits.map(() => 0);
    this.bytesRead = 0;
    this.reducers = reducers;
    this.reduced = new Set();
    this.publish('map');
  }

  message(phase: Phase, task: number, message: TaskMessage): void {
    if (message.kind === 'log') {
      // Through the console, which is what a notebook or a test runner listens to.
      console[message.stream === 'stdout' ? 'log' : 'error']('%s', message.text.replace(/\n$/, ''));
      return;
    }
    if (message.kind === 'status') this.status = message.text;
    else if (phase === 'map') this.setMapped(task, message.bytes);
    this.publish(phase);
  }

  attemptEnded({ result, endMs = this.elapsedMs, ...attempt }: Attempt): void {
    const { records, spills } = result ?? { records: 0, spills: 0 };
    this.records.push({ ...attempt, endMs, succeeded: result !== null, records, spills });
    if (attempt.phase === 'map') this.setMapped(attempt.task, result ? Infinity : 0);
    else if (result) this.reduced.add(attempt.task);
    this.publish(attempt.phase);
  }

  /** `results` holds one result for each task, so that a task that ran twice counts once. */
  end(outcome: JobSummary['outcome'], results: readonly TaskSuccess[], planNotes: readonly string[]): JobSummary {
    const counters = this.countersOf(results);
    const taskNotes = results.flatMap((result) => result.notes);
    const notes = [...new Set([...planNotes, ...taskNotes, ...passedOverNote(counters), ...skippedNote(results)])];
    const { job, name, elapsedMs, totalBytes, records: tasks } = this;
    const summary = { job, name, outcome, elapsedMs, totalBytes, counters, tasks, notes };
    jobEvents.emit('end', summary);
    return summary;
  }

  private countersOf(results: readonly TaskSuccess[]): Counters {
    const counters: Counters = {};
    for (const { phase, succeeded } of this.records) {
      addCount(counters, JOB, `Launched ${phase} tasks`, 1);
      if (!succeeded) addCount(counters, JOB, `Failed ${phase} tasks`, 1);
    }
    for (const name of ALWAYS_COUNTED) addCount(counters, FRAMEWORK, name, 0);
    if (this.reducers > 0) {
      const transfers = this.splitBytes.length * this.reducers;
      addCounters(counters, {
        [FRAMEWORK]: { 'Shuffled Maps': transfers, 'Failed Shuffles': 0, 'Merged Map outputs': transfers },
      });
    }
    for (const result of results) {
      addCounters(counters, result.counters);
      if (result.skipped.rows > 0) addCount(counters, FRAMEWORK, 'Map skipped records', result.skipped.rows);
    }
    return counters;
  }

  private setMapped(task: number, bytes: number): void {
    const mapped = Math.min(bytes, this.splitBytes[task]);
    this.bytesRead += mapped - this.mappedBytes[task];
    this.mappedBytes[task] = mapped;
  }

  private publish(phase: Phase): void {
    const { job, name, bytesRead, totalBytes, elapsedMs, status } = this;
    const mapDone = totalBytes === 0 ? Number(this.records.length > 0) : bytesRead / totalBytes;
    const reduceDone = this.reducers === 0 ? null : this.reduced.size / this.reducers;
    jobEvents.emit('progress', { job, name, phase, mapDone, reduceDone, bytesRead, totalBytes, elapsedMs, status });
  }
}
