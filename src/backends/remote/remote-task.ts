import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import type { Writable } from 'node:stream';
import type { Split, TaskHost, TaskMessage, TaskResult } from '../../job/spec';
import { redirectConsole } from '../../job/task/console';
import { runMapTask } from '../../job/task/map-task';
import { runReduceTask } from '../../job/task/reduce-task';
import { configureStorage } from '../../storage/registry';
import { adoptCredentials } from '../../storage/webhdfs/credentials';
import { type BytesRecord, writeRecord } from './records';
import type { RemoteJob, Report, TaskId } from './remote-job';

/** Sorts before every segment, and tells a reducer that a map task has failed. */
const SPOILED = { task: 0, sequence: 0 };

export interface Shuffle {
  /** Four bytes that make the cluster's partitioner choose this reducer. */
  routeTo(partition: number): number;
  readonly output: Writable;
}

/** The cluster sorts keys as bytes, which puts a partition's segments in the order of their tasks and calls. */
function shuffleKey(route: number, { task, sequence }: { task: number; sequence: number }): Buffer {
  const key = Buffer.alloc(12);
  for (const [index, number] of [route, task, sequence].entries()) key.writeUInt32BE(number, 4 * index);
  return key;
}

/** Standard output carries records, so it is taken away from users' code. */
export function takeStandardOutput(): Writable {
  const { stdout } = process;
  redirectConsole(() => {});
  return stdout;
}

/** One attempt at a task, in a Node process on a cluster. */
export class RemoteTask {
  private readonly startedAt = performance.now();
  private messages: TaskMessage[] = [];
  private result: TaskResult | undefined;

  constructor(
    private readonly job: RemoteJob,
    private readonly id: TaskId,
  ) {
    adoptCredentials(job.credentials);
    configureStorage(job.spec.storage);
  }

  async map(split: Split, { routeTo, output }: Shuffle): Promise<void> {
    const { spec } = this.job;
    const { task } = this.id;
    let sequence = 0;
    const shuffle = async (partition: number, segment: Uint8Array): Promise<boolean> => {
      await writeRecord(output, shuffleKey(routeTo(partition), { task, sequence: ++sequence }), segment);
      return true;
    };
    const result = await this.run((host) => runMapTask(spec, task, split, { ...host, shuffle }));
    // To the cluster this task succeeds, since it would run one that fails again.
    for (let partition = 0; 'error' in result && partition < spec.reducers; partition++) {
      await writeRecord(output, shuffleKey(routeTo(partition), SPOILED), Buffer.alloc(0));
    }
  }

  /** Reads `records` to their end, whatever happens. */
  async reduce(records: AsyncIterator<BytesRecord, void>): Promise<void> {
    let next = await records.next();
    let brokenInput: unknown;
    async function* segments(): AsyncGenerator<Uint8Array> {
      try {
        for (; !next.done; next = await records.next()) yield next.value.value;
      } catch (error) {
        brokenInput = error;
      }
      if (brokenInput) throw brokenInput;
    }
    const isSpoiled = !next.done && next.value.value.length === 0;
    if (!isSpoiled) await this.run((host) => runReduceTask(this.job.spec, this.id.task, segments(), host));
    // That is no fault of the job, so the attempt is lost and the cluster makes another.
    if (brokenInput) throw brokenInput;
    while (!next.done) next = await records.next();
  }

  get hasNews(): boolean {
    return this.messages.length > 0;
  }

  takeNews(): Report {
    return { ...this.id, messages: this.messages.splice(0) };
  }

  /** The last report. A reducer that found its input spoiled has no result. */
  takeReport(): Report {
    const { result } = this;
    const end = result && {
      result,
      worker: `${hostname()}:${process.pid}`,
      durationMs: performance.now() - this.startedAt,
    };
    return { ...this.takeNews(), end };
  }

  private readonly send = (message: TaskMessage): void => {
    if (message.kind !== 'log' && this.messages.at(-1)?.kind === message.kind) this.messages.pop();
    this.messages.push(message);
  };

  private async run(work: (host: TaskHost) => Promise<TaskResult>): Promise<TaskResult> {
    const scratchFolder = mkdtempSync(resolve('tsmr-'));
    redirectConsole(this.send);
    try {
      const result = await work({ send: this.send, scratchFolder });
      // In the bundle `__filename` is still the sender's path, by which the sender knows the engine's frames.
      const stack = 'error' in result ? result.error.stack.replaceAll(realpathSync(process.argv[1]), __filename) : '';
      this.result = 'error' in result ? { error: { ...result.error, stack } } : result;
      return result;
    } finally {
      rmSync(scratchFolder, { recursive: true, force: true });
    }
  }
}
