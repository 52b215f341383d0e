import { totalmem } from 'node:os';
import type { Backend } from '../backends/backend';
import { localBackend } from '../backends/local/local-backend';
import { TsmrError } from '../common/errors';
import { badOption, checkChoice, checkInteger, checkOptionNames } from '../common/options';
import type { Format } from '../formats/format';
import type { FileSystemChoice } from '../storage/choice';
import { configureStorage } from '../storage/registry';
import type { Simulated } from '../storage/simulated/options';

/** How a job is run. None of it changes the result. */
export interface PlanOptions {
  /** Where tasks run: `spark()`, `hadoop()`, or by default on this machine's cores, as `'local'` or `simulated()`. */
  readonly backend?: Backend | Simulated | 'local';
  /** How many tasks run at once. By default one per core. */
  readonly workers?: number;
  /** The number of reduce tasks, and so of part files. By default it grows with the input. */
  readonly reducers?: number;
  /** Bytes of input per map task. */
  readonly splitSize?: number;
  /** Bytes that the shuffle may hold before it spills to disk. By default a quarter of the memory, at most 4 GiB. */
  readonly memoryLimit?: number;
}

/** The options of everything that reads an input. */
export interface JobOptions extends PlanOptions {
  /** Such as `csv({ separator: ';' })`. Inferred when left out. */
  readonly inputFormat?: Format;
  /** Aborting it cancels the job. */
  readonly signal?: AbortSignal;
}

/** The options of everything that stores a `Dataset`. */
export interface OutputOptions {
  /** A folder for the part files, which must not exist yet. Left out, the dataset is temporary. */
  readonly output?: string;
  /** Replaces an existing `output`, once the new one is complete. */
  readonly overwrite?: boolean;
  /** Inferred from the ending of `output`, and otherwise the native Arrow format. */
  readonly outputFormat?: Format;
}

export interface Configuration extends PlanOptions {
  /** What `hdfs:///` stands for: `simulated()`, the default, or a real one such as `'webhdfs://namenode:9870'`. */
  readonly fileSystem?: FileSystemChoice;
}

const PLAN_OPTION_NAMES = ['backend', 'workers', 'reducers', 'splitSize', 'memoryLimit'];
export const JOB_OPTION_NAMES: readonly string[] = [...PLAN_OPTION_NAMES, 'inputFormat', 'signal'];
export const OUTPUT_OPTION_NAMES: readonly string[] = ['output', 'overwrite', 'outputFormat'];

const MOST_WORKERS = 1024;
const MOST_REDUCERS = 10_000;
const LEAST_MEMORY = 1024;
const MOST_DEFAULT_MEMORY = 2 ** 32;

let configuration: Configuration = {};

function isSimulated(backend: PlanOptions['backend']): backend is Simulated {
  return (backend as Simulated | undefined)?.kind === 'simulated';
}

function backendOf(backend: PlanOptions['backend'] = 'local'): Backend {
  if (backend === 'local' || isSimulated(backend)) return localBackend;
  if (typeof (backend as Backend | null)?.run === 'function') return backend as Backend;
  throw badOption('backend', backend, "'local', simulated(), spark() or hadoop()");
}

function checkValues(options: JobOptions & OutputOptions): void {
  backendOf(options.backend);
  checkInteger('workers', options.workers, 1, MOST_WORKERS);
  checkInteger('reducers', options.reducers, 1, MOST_REDUCERS);
  checkInteger('splitSize', options.splitSize, 1);
  checkInteger('memoryLimit', options.memoryLimit, LEAST_MEMORY);
  checkChoice('overwrite', options.overwrite, [true, false]);
  if (options.signal !== undefined && !(options.signal instanceof AbortSignal)) {
    throw badOption('signal', options.signal, 'the `signal` of an AbortController');
  }
}

/**
 * Sets defaults for later jobs, like rmr2's `rmr.options`, and returns all that are set.
 * `undefined` restores a default, and a job's own options come first.
 */
export function configure(given: Configuration = {}): Configuration {
  checkOptionNames('configure', given, [...PLAN_OPTION_NAMES, 'fileSystem']);
  checkValues(given);
  const changes = isSimulated(given.backend) ? { fileSystem: given.backend, ...given } : given;
  if ('fileSystem' in changes) configureStorage({ fileSystem: changes.fileSystem });
  configuration = Object.fromEntries(
    Object.entries({ ...configuration, ...changes }).filter(([, value]) => value !== undefined),
  );
  return { ...configuration };
}

/** A job's options, with the configured and the built-in defaults filled in. */
export interface Settings {
  readonly backend: Backend;
  readonly workers: number;
  readonly memoryLimit: number;
  readonly reducers: number | undefined;
  readonly splitSize: number | undefined;
}

function defaultMemoryLimit(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(Math.floor(memory / 4), MOST_DEFAULT_MEMORY);
}

export async function settingsOf(options: JobOptions & OutputOptions): Promise<Settings> {
  checkValues(options);
  if (
    isSimulated(options.backend) &&
    Object.keys(options.backend).length > 1 &&
    options.backend !== configuration.fileSystem
  ) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      'The options of simulated() hold for the whole store, not for one job. Pass it to configure({ backend }).',
    );
  }
  const backend = backendOf(options.backend ?? configuration.backend);
  return {
    backend,
    workers: options.workers ?? configuration.workers ?? (await backend.parallelism()),
    memoryLimit: options.memoryLimit ?? configuration.memoryLimit ?? defaultMemoryLimit(),
    reducers: options.reducers ?? configuration.reducers,
    splitSize: options.splitSize ?? configuration.splitSize,
  };
}
