import { startHadoop } from '../../scripts/cluster/hadoop.mts';
import { installHadoop } from '../../scripts/cluster/install.mts';
import { trialSpark } from '../../scripts/cluster/spark.mts';

export default async function setup(project) {
  project.provide('spark', trialSpark());
  const { cluster, stop } = await startHadoop(installHadoop());
  project.provide('hadoop', cluster);
  return stop;
}
