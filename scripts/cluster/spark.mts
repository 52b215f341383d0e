import { join } from 'node:path';
import type { SparkOptions } from 'tsmr';
import { SMALL_JVM } from './hadoop-settings.mts';
import { installSpark } from './install.mts';

/** Two executors of one core, each a process of its own. */
const SPARK_MASTER = 'local-cluster[2,1,1024]';

/** Installs Spark, and gives the options with which `spark()` starts the trial cluster. */
export function trialSpark(): SparkOptions {
  const jvm = SMALL_JVM.join(' ');
  return {
    master: SPARK_MASTER,
    command: join(installSpark().bin, 'spark-submit'),
    properties: { 'spark.driver.extraJavaOptions': jvm, 'spark.executor.extraJavaOptions': jvm },
  };
}
