import { inspect } from 'node:util';
import { startHadoop } from './hadoop.mts';
import { installHadoop } from './install.mts';
import { trialSpark } from './spark.mts';

// Heard from the start, so that an early interrupt still stops the daemons and removes their data.
const interrupted = new Promise((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
});
const sparkOptions = trialSpark();
console.error('Starting HDFS and YARN');
const { cluster, stop } = await startHadoop(installHadoop());
const { webHdfs, command, streamingJar } = cluster;
const literal = (options: object): string => inspect(options, { breakLength: 100 });

console.log(`
HDFS and YARN are running on loopback. Spark starts with its first job. In a notebook or a script:

configure({ fileSystem: '${webHdfs}' });

configure({ backend: hadoop(${literal({ command, streamingJar })}) });

configure({ backend: spark(${literal(sparkOptions)}) });

In a shell:  tsmr fs -fs ${webHdfs} -ls /
             ${command} fs -ls /
Jobs:        ${cluster.yarn}
Logs:        ${cluster.logs}

Ctrl-C stops the cluster and deletes its data.`);

await interrupted;
await stop();
