import type { Backend } from '../backend';
import { localBackend } from '../local/local-backend';
import { type ClusterOptions, checkClusterOptions } from '../remote/cluster-options';

// Hadoop does not tell, and each task costs a JVM. Large inputs get more tasks anyway.
const ASSUMED_WORKERS = 2;

export interface HadoopOptions extends ClusterOptions {
  /** The path of `hadoop`. By default `HADOOP_CMD`, the one in `HADOOP_HOME`, or the one on the PATH. */
  readonly command?: string;
  /** By default `HADOOP_STREAMING`, or the jar in Hadoop's usual folders. */
  readonly streamingJar?: string;
}

/**
 * Runs jobs through Hadoop Streaming, with your own `hadoop` command and its configuration:
 * `mapreduce(input, map, reduce, { backend: hadoop() })`. `properties` are passed as `-D name=value`.
 */
export function hadoop(options: HadoopOptions = {}): Backend {
  checkClusterOptions('hadoop()', options, ['command', 'streamingJar']);
  const settings = structuredClone(options);
  const { reachOf } = require('../remote/reach') as typeof import('../remote/reach');
  return {
    name: 'hadoop',
    ...reachOf('Hadoop', settings.sharedDisk ?? false),
    parallelism: () => ASSUMED_WORKERS,
    reducersFor: localBackend.reducersFor,
    run: (job) => (require('./hadoop-run') as typeof import('./hadoop-run')).runOnHadoop(job, settings),
  };
}
