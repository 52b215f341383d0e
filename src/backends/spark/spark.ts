import { availableParallelism } from 'node:os';
import type { Backend } from '../backend';
import { localBackend } from '../local/local-backend';
import { type ClusterOptions, checkClusterOptions } from '../remote/cluster-options';
import type { SparkContext } from './context';
import type { SparkSettings } from './submit-driver';

// A cluster that grants executors on demand reports next to none while it is idle.
const LEAST_CLUSTER_CORES = 16;

const contexts = new Map<string, SparkContext>();

/** The context that these settings share, started on first use and again after it has ended. */
function contextFor(key: string, settings: SparkSettings): SparkContext {
  const existing = contexts.get(key);
  if (existing && !existing.isGone) return existing;
  const started = new (require('./context') as typeof import('./context')).SparkContext(settings);
  contexts.set(key, started);
  return started;
}

export interface SparkOptions extends ClusterOptions {
  /** As for `spark-submit`: `'yarn'`, `'spark://host:7077'` and so on. `'local[*]'` by default. */
  readonly master?: string;
  /** The path of `spark-submit`. By default the one in `SPARK_HOME`, or on the PATH. */
  readonly command?: string;
}

export interface SparkBackend extends Backend {
  /** Stops the Spark context and frees its executors. A later job starts a new one. */
  close(): Promise<void>;
}

/**
 * Runs jobs on Apache Spark: `mapreduce(input, map, reduce, { backend: spark({ master: 'yarn' }) })`.
 * The first job starts a context, which later jobs with the same options share. It ends with this process.
 */
export function spark(options: SparkOptions = {}): SparkBackend {
  checkClusterOptions('spark()', options, ['master', 'command']);
  const { master = 'local[*]', properties = {}, archives = [] } = options;
  const isLocal = master.startsWith('local');
  const { SPARK_HOME } = process.env;
  const settings: SparkSettings = {
    master,
    isLocal,
    command: options.command ?? (SPARK_HOME ? `${SPARK_HOME}/bin/spark-submit` : 'spark-submit'),
    node: options.node ?? (isLocal ? process.execPath : 'node'),
    properties: { ...properties },
    archives: [...archives],
  };
  const key = JSON.stringify(settings);
  const { reachOf } = require('../remote/reach') as typeof import('../remote/reach');
  return {
    name: 'spark',
    ...reachOf('Spark', options.sharedDisk ?? isLocal),
    parallelism() {
      const cores = contexts.get(key)?.parallelism ?? availableParallelism();
      return isLocal ? cores : Math.max(cores, LEAST_CLUSTER_CORES);
    },
    reducersFor: localBackend.reducersFor,
    run: (job) => contextFor(key, settings).run(job),
    close: async () => contexts.get(key)?.close(),
  };
}
