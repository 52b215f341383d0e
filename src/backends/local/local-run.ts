import { setImmediate } from 'node:timers/promises';
import { isMainThread, type MessagePort } from 'node:worker_threads';
import { TsmrError } from '../../common/errors';
import { budgetOf } from '../../job/shuffle/budget';
import type { TaskMessage, TaskSuccess } from '../../job/spec';
import { TaskFailed } from '../../job/task-error';
import { type JobResults, type JobRun, MAX_ATTEMPTS } from '../backend';
import { hasWarmWorkers, runOnWorker } from './pool';
import { runInOrder } from './schedule';
import { bytesInMemory, portsOf, type Segment } from './segments';
import type { TaskOrder, TaskReply, TaskWork } from './task-order';

/** A worker died with the only copy of some map output. */
class MapOutputLost extends Error {}

/** One job on this machine's threads. */
export class LocalRun {
  private readonly isInline: boolean;
  private readonly parcels: MessagePort[] = [];
  private readonly attempts = { map: new Map<number, number>(), reduce: new Map<number, number>() };

  constructor(
    private readonly job: JobRun,
    private readonly scratchFolder: string,
  ) {
    const isSerial = job.splits.length === 1 || job.workers === 1;
    this.isInline = job.isLight && (isSerial || !hasWarmWorkers() || !isMainThread);
  }

  async run(): Promise<JobResults> {
    try {
      return await this.mapAndReduce(budgetOf(this.job.spec).waiting);
    } catch (error) {
      if (!(error instanceof MapOutputLost)) throw error;
      // All of it is redone, because a map need not emit the same twice. This time its output stays on disk.
      this.job.monitor.begin(this.job.splits, this.job.spec.reducers);
      this.attempts.map.clear();
      return await this.mapAndReduce(0);
    } finally {
      // An open port is never collected.
      for (const port of this.parcels) port.close();
    }
  }

  private async mapAndReduce(memoryForSegments: number): Promise<JobResults> {
    const { splits, spec, workers } = this.job;
    let room = memoryForSegments;
    const maps = await this.runPhase(splits.length, async (task, signal) => {
      const keepBytes = room / workers;
      room -= keepBytes;
      const reply = await this.runTask({ phase: 'map', split: splits[task], keepBytes }, task, signal);
      room += keepBytes - bytesInMemory(reply.segments);
      return reply;
    });
    const partitions = Array.from({ length: spec.reducers }, (): Segment[] => []);
    for (const reply of maps) {
      for (const [index, partition] of reply.partitions.entries()) partitions[partition].push(reply.segments[index]);
    }
    const reduces = await this.runPhase(spec.reducers, (task, signal) =>
      this.runTask({ phase: 'reduce', segments: partitions[task] }, task, signal),
    );
    const resultOf = (reply: TaskReply): TaskSuccess => reply.result as TaskSuccess;
    return { maps: maps.map(resultOf), reduces: reduces.map(resultOf) };
  }

  private runPhase(
    count: number,
    run: (task: number, signal: AbortSignal) => Promise<TaskReply>,
  ): Promise<TaskReply[]> {
    return runInOrder(count, this.isInline ? 1 : this.job.workers, this.job.signal, run);
  }

  private async runTask(work: TaskWork, task: number, signal: AbortSignal): Promise<TaskReply> {
    const { monitor, spec } = this.job;
    const { phase } = work;
    const order: TaskOrder = { ...work, spec, task, scratchFolder: this.scratchFolder };
    const transfer = work.phase === 'reduce' ? portsOf(work.segments) : [];
    for (;;) {
      const attempt = (this.attempts[phase].get(task) ?? 0) + 1;
      this.attempts[phase].set(task, attempt);
      const record = { phase, task, attempt, startMs: monitor.elapsedMs };
      let reply: TaskReply;
      try {
        reply = await this.dispatch(order, transfer, signal);
      } catch (cause) {
        signal.throwIfAborted();
        monitor.attemptEnded({ ...record, worker: 'lost', result: null });
        if (attempt >= MAX_ATTEMPTS) throw lostForGood(order, cause);
        if (transfer.length > 0) throw new MapOutputLost();
        continue;
      }
      const { result, thread } = reply;
      this.parcels.push(...portsOf(reply.segments));
      monitor.attemptEnded({ ...record, worker: `thread ${thread}`, result: 'error' in result ? null : result });
      if ('error' in result) throw new TaskFailed(result.error);
      return reply;
    }
  }

  private async dispatch(order: TaskOrder, transfer: MessagePort[], signal: AbortSignal): Promise<TaskReply> {
    const send = (message: TaskMessage): void => this.job.monitor.message(order.phase, order.task, message);
    if (!this.isInline) return runOnWorker(order, { workers: this.job.workers, transfer, signal, send });
    await setImmediate();
    const { execute } = require('./execute') as typeof import('./execute');
    return execute(order, send);
  }
}

function lostForGood(order: TaskOrder, cause: unknown): TsmrError {
  const part = order.phase === 'map' ? order.split.parts[0] : undefined;
  const where = `${order.phase} task ${order.task}`;
  const file = part && 'piece' in part ? ` on ${part.piece.file.path}` : '';
  return new TsmrError(
    'TASK_FAILED',
    `The worker of ${where}${file} died in each of ${MAX_ATTEMPTS} attempts: ${(cause as Error).message}. ` +
      'Look for code that runs out of memory, calls process.exit, or throws from a timer or a promise not awaited.',
    { cause },
  );
}
