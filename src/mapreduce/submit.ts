import { randomUUID } from 'node:crypto';
import type { JobResults } from '../backends/backend';
import type { Format } from '../formats/format';
import { readerOf } from '../formats/registry';
import type { KeyVal } from '../frame/keyval';
import { StagedOutput } from '../job/commit';
import type { JobSummary } from '../job/events';
import type { Program } from '../job/logic';
import { JobMonitor } from '../job/monitor';
import { holdsFunction, pack } from '../job/packed';
import type { JobSpec, Split, TaskSuccess } from '../job/spec';
import { errorOfTask, TaskFailed } from '../job/task-error';
import { decodeBatch } from '../job/wire';
import { storageSettings } from '../storage/registry';
import { COUNT_RECORDS } from './basic-programs';
import { cancellable } from './cancel';
import { Dataset } from './dataset';
import type { Input } from './input';
import { type JobOptions, type OutputOptions, type Settings, settingsOf } from './job-options';
import { outputOf } from './output-target';
import { describeInput, PlannedInput } from './planned-input';

export interface JobRequest {
  /** For progress bars. */
  readonly name: string;
  /** `TaskContext.source` tells a map which of these its chunk is from. */
  readonly sources: readonly (Input | PlannedInput)[];
  readonly program: Program;
  /** Whether the program has a reduce, and so the job a shuffle. */
  readonly reduces?: boolean;
  readonly options: JobOptions & OutputOptions;
}

export interface Collected {
  /** In task order. */
  readonly batches: KeyVal[];
  readonly summary: JobSummary;
}

interface PartFolder {
  readonly folder: string;
  readonly format: Format;
}

// Parsing this much takes less time than starting a worker.
const LIGHT_COST_BYTES = 16 * 2 ** 20;
const NO_INPUT: Split = { parts: [], bytes: 0 };

/** One job, from its planned inputs to its tasks' results. */
class Submission {
  private readonly monitor: JobMonitor;

  private constructor(
    private readonly request: JobRequest,
    readonly settings: Settings,
    private readonly inputs: readonly PlannedInput[],
    private readonly signal: AbortSignal,
  ) {
    this.monitor = new JobMonitor(request.name);
  }

  static async plan(request: JobRequest, signal: AbortSignal): Promise<Submission> {
    const settings = await settingsOf(request.options);
    const inputs: PlannedInput[] = [];
    for (const source of request.sources) {
      inputs.push(source instanceof PlannedInput ? source : await describeInput(source, request.options));
    }
    const submission = new Submission(request, settings, inputs, signal);
    await settings.backend.checkReach?.(submission.inputPaths);
    return submission;
  }

  get inputPaths(): string[] {
    return this.inputs.flatMap((input) => input.files.map((file) => file.path));
  }

  /** `finish` gets the results of the tasks that made the output. The job has succeeded once it returns. */
  async run<Result>(
    output: PartFolder | null,
    finish: (results: readonly TaskSuccess[]) => Result | Promise<Result>,
  ): Promise<[Result, JobSummary]> {
    try {
      const { maps, reduces } = await this.runWithAllColumns(output);
      this.signal.throwIfAborted();
      const result = await finish(this.request.reduces ? reduces : maps);
      const notes = this.inputs.flatMap((input) => input.notes);
      return [result, this.monitor.end('succeeded', [...maps, ...reduces], notes)];
    } catch (error) {
      this.monitor.end(this.signal.aborted ? 'cancelled' : 'failed', [], []);
      throw error instanceof TaskFailed ? errorOfTask(error.failure) : error;
    }
  }

  /** A task may ask for a column that only a later piece brings. */
  private async runWithAllColumns(output: PartFolder | null): Promise<JobResults> {
    try {
      return await this.runUntilPlanHolds(this.request, output);
    } catch (error) {
      const open = this.inputs
        .flatMap((input) => input.fileSections)
        .filter(({ format }) => readerOf(format).findsColumnsLate);
      if (!(error instanceof TaskFailed && error.failure.code === 'UNKNOWN_COLUMN') || open.length === 0) throw error;
      const plans = open.map(({ plan }) => plan);
      await this.runUntilPlanHolds({ program: COUNT_RECORDS }, null);
      if (open.every(({ plan }, index) => plan === plans[index])) throw error;
      return this.runUntilPlanHolds(this.request, output);
    }
  }

  private async runUntilPlanHolds(
    request: Pick<JobRequest, 'program' | 'reduces'>,
    output: PartFolder | null,
  ): Promise<JobResults> {
    const { inputs, monitor, signal } = this;
    const { backend, workers, memoryLimit } = this.settings;
    const readers = [...new Set(inputs.flatMap((input) => input.fileSections))];
    const cost = inputs.reduce((total, input) => total + input.cost, 0);
    const formats = [...readers, ...(output ? [output] : [])].map(({ format }) => format);
    const runsUserCode = request.program.runsUserCode || formats.some((format) => holdsFunction(format.options));
    for (;;) {
      const spec: JobSpec = {
        id: randomUUID(),
        program: { ...request.program, runsUserCode },
        readers: readers.map(({ format, plan }) =>
          pack({ format, shared: plan.shared }, holdsFunction(format.options)),
        ),
        reducers: request.reduces ? (this.settings.reducers ?? backend.reducersFor(cost, workers)) : 0,
        output: output && { folder: output.folder, format: pack(output.format, holdsFunction(output.format.options)) },
        memoryLimit,
        tasksPerMachine: workers,
        storage: storageSettings(),
      };
      const planned = inputs.flatMap((input, source) => input.splits(source, readers));
      const splits = planned.length > 0 ? planned : [NO_INPUT];
      monitor.begin(splits, spec.reducers);
      try {
        const isLight = !runsUserCode && cost <= LIGHT_COST_BYTES;
        return await backend.run({ spec, splits, workers, isLight, monitor, signal });
      } catch (error) {
        const replan = error instanceof TaskFailed ? error.failure.replan : undefined;
        if (!replan) throw error;
        await readers[replan.reader].revise(replan.revision);
      }
    }
  }
}

/** Runs a job and brings its output into memory. */
export function collectJob(request: JobRequest): Promise<Collected> {
  return cancellable(request.options.signal, async (signal) => {
    const submission = await Submission.plan(request, signal);
    const [batches, summary] = await submission.run(null, (results) =>
      results.flatMap((result) => result.batches.map(decodeBatch)),
    );
    return { batches, summary };
  });
}

/** Runs a job and stores its output, whole or not at all. */
export function storeJob(request: JobRequest): Promise<Dataset> {
  return cancellable(request.options.signal, async (signal) => {
    const submission = await Submission.plan(request, signal);
    const { backend } = submission.settings;
    const { target, format } = await outputOf(request.options, backend, submission.inputPaths);
    if ('path' in target) await backend.checkReach?.([target.path]);
    const staged = await StagedOutput.open(target);
    try {
      const [path, summary] = await submission.run({ folder: staged.attemptsFolder, format }, (results) =>
        staged.commit(results.flatMap((result) => result.partFile ?? [])),
      );
      return new Dataset(path, format, summary);
    } catch (error) {
      await staged.discard();
      throw error;
    }
  });
}
