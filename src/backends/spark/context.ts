import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { TsmrError } from '../../common/errors';
import type { JobResults, JobRun } from '../backend';
import { bundleFor } from '../remote/bundle';
import { type Launched, tellingLines } from '../remote/launch';
import { Ledger } from '../remote/ledger';
import { type BytesRecord, readRecords, writeRecord } from '../remote/records';
import { packJob } from '../remote/remote-job';
import { type SparkSettings, submitDriver } from './submit-driver';

/** The key of a record from driver.py. */
interface Notice {
  readonly kind: 'ready' | 'report' | 'end';
  readonly job: string;
  readonly parallelism?: number;
}

interface RunningJob {
  readonly run: JobRun;
  readonly ledger: Ledger;
  end(trouble: string | null): void;
}

const TROUBLE_LINES = 20;

/** A running driver.py, and the jobs that it has been given. */
export class SparkContext {
  /** The cores that Spark had when it last said. */
  parallelism: number | undefined;
  private readonly jobs = new Map<string, RunningJob>();
  private driver!: Launched;
  private socket: Socket | undefined;
  private holders = 0;
  private readonly started: Promise<void>;
  /** It takes no more jobs. */
  isGone = false;

  constructor(private readonly settings: SparkSettings) {
    this.started = this.start();
    this.started.catch(() => {
      this.isGone = true;
    });
  }

  private async start(): Promise<void> {
    // Only this user can enter the folder, and so reach the socket.
    const folder = mkdtempSync(join(tmpdir(), 'tsmr-spark-'));
    const server = createServer().listen(join(folder, 'driver')).unref();
    try {
      this.driver = submitDriver(this.settings, join(folder, 'driver'), (line) => this.overhear(line));
      const failed = this.driver.ended.then(() => {
        throw new TsmrError('CLUSTER', `Spark did not start. It said:\n${this.driver.lastWords}`);
      });
      [this.socket] = await Promise.race([once(server, 'connection'), failed]);
      await Promise.race([new Promise<void>((ready) => this.listen(ready)), failed]);
    } finally {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    }
    this.hold(0);
  }

  async run(run: JobRun): Promise<JobResults> {
    run.signal.throwIfAborted();
    const ledger = new Ledger(run);
    const stopped = once(ledger.stop, 'abort');
    this.hold(1);
    try {
      // A cluster may keep a new context waiting for long, and an interrupt must not wait with it.
      const ready = Promise.all([bundleFor(require.resolve('./task'), run.spec), this.started]);
      const [bundle] = await Promise.race([ready, stopped]);
      const canRun = !ledger.stop.aborted && !this.isGone;
      return ledger.outcome('Spark', canRun ? await this.submit(run, ledger, bundle, stopped) : this.obituary);
    } finally {
      this.hold(-1);
    }
  }

  async close(): Promise<void> {
    this.isGone = true;
    this.hold(1);
    if (this.socket) this.socket.end();
    else this.driver.kill();
    await this.driver.ended.catch(() => {});
  }

  /** Resolves to Spark's account of a failure, or to `null`. */
  private async submit(run: JobRun, ledger: Ledger, bundle: string, stopped: Promise<unknown>): Promise<string | null> {
    const job = crypto.randomUUID();
    const [shared, ...splits] = [packJob(run), ...run.splits.map((split) => serialize(split))];
    for (const split of splits) this.send({ kind: 'split', job }, split);
    this.send({ kind: 'run', job, bundle, node: this.settings.node, reducers: run.spec.reducers }, shared);
    void stopped.then(() => this.send({ kind: 'cancel', job }));
    const trouble = await new Promise<string | null>((end) => this.jobs.set(job, { run, ledger, end }));
    this.jobs.delete(job);
    return trouble;
  }

  private get obituary(): string {
    return `Its driver has ended; the next job starts another. It said:\n${this.driver.lastWords}`;
  }

  /** An idle context does not keep a script from ending. The driver stops when its socket closes. */
  private hold(change: number): void {
    this.holders += change;
    this.driver.hold(this.holders > 0);
    this.socket?.[this.holders > 0 ? 'ref' : 'unref']();
  }

  private send(order: object, value: Uint8Array = Buffer.alloc(0)): void {
    // `listen` notices a broken socket, and ends the jobs.
    writeRecord(this.socket as Socket, Buffer.from(JSON.stringify(order)), value).catch(() => {});
  }

  private overhear(line: string): void {
    if (!line.includes('has not accepted any resources')) return;
    const text = 'Waiting for the cluster to grant executors';
    for (const { run } of this.jobs.values()) run.monitor.message('map', 0, { kind: 'status', text });
  }

  private handle({ key, value }: BytesRecord, ready: () => void): void {
    const notice: Notice = JSON.parse(key.toString());
    const job = this.jobs.get(notice.job);
    if (notice.kind === 'report') job?.ledger.receive(value);
    else if (notice.kind === 'ready') ready();
    else job?.end(value.length > 0 ? tellingLines(value.toString()).slice(0, TROUBLE_LINES).join('\n') : null);
    this.parallelism = notice.parallelism ?? this.parallelism;
  }

  private async listen(ready: () => void): Promise<void> {
    let reason = '';
    try {
      for await (const record of readRecords(this.socket as Socket)) this.handle(record, ready);
    } catch (error) {
      reason = `${(error as Error).message} `;
    }
    this.isGone = true;
    for (const { end } of this.jobs.values()) end(reason + this.obituary);
  }
}
