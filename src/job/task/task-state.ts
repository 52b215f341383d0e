import { inspect, types } from 'node:util';
import { TsmrError } from '../../common/errors';
import { type ReadContext, Replan } from '../../formats/format';
import { addCount, type Counters, FILE_INPUT } from '../counters';
import type { TaskContext } from '../logic';
import { type Budget, budgetOf } from '../shuffle/budget';
import type { JobSpec, TaskError, TaskHost, TaskSuccess } from '../spec';

const PROGRESS_INTERVAL_MS = 50;
export const SKIPPED_EXAMPLES = 5;

/** What one running task has counted and noted, and where it is. */
export class TaskState implements TaskContext, ReadContext {
  file: string | null = null;
  range = { start: 0, end: 0 };
  source = 0;
  reader = 0;
  keepsNoChunk = false;
  /** The user's function that is running, for errors. */
  stage: 'map' | 'combine' | 'reduce';
  /** The key that it was called with, if it is called per key. */
  key: unknown;
  spills = 0;
  readonly budget: Budget;
  readonly memoryLimit: number;

  private readonly counters: Counters = {};
  private readonly notes = new Set<string>();
  private readonly skipped = { rows: 0, examples: [] as string[] };
  private bytesDone = 0;
  private reportedAt = performance.now();

  constructor(
    readonly spec: JobSpec,
    readonly task: number,
    private readonly phase: 'map' | 'reduce',
    readonly host: TaskHost,
  ) {
    this.stage = phase;
    this.budget = budgetOf(spec);
    this.memoryLimit = this.budget.task;
  }

  // Arrow functions, because readers and logic pass these on by themselves.
  readonly count = (group: string, name: string, amount: number): void => addCount(this.counters, group, name, amount);

  readonly note = (text: string): void => void this.notes.add(text);

  readonly status = (text: string): void => this.host.send({ kind: 'status', text });

  readonly skip = (rows: number, example?: string): void => {
    this.skipped.rows += rows;
    if (example !== undefined && this.skipped.examples.length < SKIPPED_EXAMPLES) this.skipped.examples.push(example);
  };

  readonly advance = (bytes: number): void => {
    if (this.file !== null) this.count(FILE_INPUT, 'Bytes Read', bytes);
    this.bytesDone += bytes;
    if (performance.now() - this.reportedAt < PROGRESS_INTERVAL_MS) return;
    this.reportedAt = performance.now();
    this.host.send({ kind: 'progress', bytes: this.bytesDone });
  };

  success(records: number, output: Pick<TaskSuccess, 'partFile' | 'batches'>): TaskSuccess {
    const { counters, skipped, spills } = this;
    return { counters, notes: [...this.notes], skipped, records, spills, ...output };
  }

  failure(thrown: unknown): TaskError {
    const error = types.isNativeError(thrown) ? thrown : { name: 'Thrown', message: inspect(thrown), stack: '' };
    const key = this.key === undefined ? '' : ` for key ${inspect(this.key, { maxStringLength: 200 })}`;
    const file = this.phase === 'map' && this.file !== null ? ` on ${this.file}` : '';
    return {
      name: error.name,
      message: error.message,
      stack: error.stack ?? '',
      code: thrown instanceof TsmrError ? thrown.code : undefined,
      replan: thrown instanceof Replan ? { reader: this.reader, revision: thrown.revision } : undefined,
      place: `${this.stage} failed${key}${file}`,
      file: this.file,
    };
  }
}
