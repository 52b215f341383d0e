import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  configure,
  dfs,
  findCorrelations,
  fromDfs,
  hadoop,
  type JobOptions,
  keyval,
  mapreduce,
  type SparkOptions,
  spark,
} from 'tsmr';
import { startHadoop } from '../../scripts/cluster/hadoop.mts';
import { type HadoopInstall, installHadoop, SPARK_ENVIRONMENT } from '../../scripts/cluster/install.mts';
import { trialSpark } from '../../scripts/cluster/spark.mts';
import { type CorrelationInput, findingsAnswer } from '../harness/correlation-case.mts';
import { cachedInput } from '../harness/inputs.mts';
import type { Case, Run, Workload } from '../harness/workload.mts';
import { workload as fleet } from './fleet.mts';

const ONE_LINE = 'word\n';

function fleetOnSpark({ folder, by, threshold, command }: CorrelationInput & SparkOptions): Run {
  const backend = spark({ master: 'local[*]', command });
  const run: Run = async () => {
    const found = await findCorrelations(folder, { by, threshold, backend });
    return () => findingsAnswer(found);
  };
  return Object.assign(run, { close: backend.close });
}

function smallestJob(input: string, backend: JobOptions['backend']): Run {
  return async () => {
    const counted = await mapreduce(
      input,
      (_, lines) => keyval(lines, 1),
      (word, ones) => keyval(word, ones.length),
      { backend },
    );
    return async () => (await fromDfs(counted)).pairs();
  };
}

function smallestOnSpark({ folder, options }: { folder: string; options: SparkOptions }): Run {
  const backend = spark(options);
  return Object.assign(smallestJob(folder, backend), { close: backend.close });
}

async function smallestOnHadoop(install: HadoopInstall): Promise<Run> {
  const { cluster, stop } = await startHadoop(install);
  configure({ fileSystem: cluster.webHdfs });
  await dfs.write('/line.txt', ONE_LINE);
  const backend = hadoop({ command: cluster.command, streamingJar: cluster.streamingJar });
  return Object.assign(smallestJob('hdfs:///line.txt', backend), { close: stop });
}

const oneLine = (): Promise<string> =>
  cachedInput('one-line', (folder) => writeFileSync(join(folder, 'line.txt'), ONE_LINE));

const fixedCost = (name: string, runs: number, prepare: Case['prepare'], tsmr: Case['tsmr'][string]): Case => ({
  name: `Fixed cost: ${name}`,
  runs,
  prepare,
  tsmr: { tsmr },
  peers: {},
});

export const workload: Workload = {
  about:
    "The fleet file on a warm Spark in local mode, beside Spark's own CSV reader and `corr`, which are timed once. " +
    'A fixed cost is the time of a map and a reduce over one line, on the trial cluster. Memory is that of the ' +
    'calling process alone.',
  cases: () => [
    {
      name: 'fleet by `findCorrelations` on Spark',
      runs: 3,
      prepare: async () => ({ ...(await fleet.cases(false)[0].prepare()), command: trialSpark().command }),
      tsmr: { tsmr: fleetOnSpark },
      peers: { 'Spark DataFrame': { python: 'spark_corr', environment: SPARK_ENVIRONMENT, once: true } },
    },
    fixedCost('local', 21, oneLine, (folder) => smallestJob(folder, 'local')),
    fixedCost('Spark', 7, async () => ({ folder: await oneLine(), options: trialSpark() }), smallestOnSpark),
    fixedCost('Hadoop', 1, installHadoop, smallestOnHadoop),
  ],
};
