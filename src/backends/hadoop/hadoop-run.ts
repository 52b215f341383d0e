import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serialize } from 'node:v8';
import { TsmrError } from '../../common/errors';
import { writeFile } from '../../storage/dfs/bytes';
import { localDisk } from '../../storage/local/local-disk';
import { stagedPath } from '../../storage/local/temporary';
import { joinPath, splitUri } from '../../storage/paths';
import { fileSystemOf } from '../../storage/registry';
import type { JobResults, JobRun } from '../backend';
import { bundleFor } from '../remote/bundle';
import { propertyFlags } from '../remote/cluster-options';
import { Ledger } from '../remote/ledger';
import { realHdfsFor } from '../remote/reach';
import { packJob, pathsOf } from '../remote/remote-job';
import { findStreamingJar, runJob } from './client';
import type { HadoopOptions } from './hadoop';
import { JOB_FILE, type JobFile, SPLITS_FILE, takeReports } from './hand-over';

const POLL_MS = 300;
const LIBRARY = 'org.apache.hadoop.mapred.lib';

const DEFAULTS = {
  'mapreduce.job.name': 'tsmr',
  // Users' code may compute for long without a word, as it may on the other backends.
  'mapreduce.task.timeout': 0,
  'mapreduce.client.progressmonitor.pollinterval': 250,
  // A reducer can do nothing before the last map ends, but would hold a container.
  'mapreduce.job.reduce.slowstart.completedmaps': 1,
};

/** Tasks read their own input, so Hadoop's is only a line for each. Its shuffle carries segments as bytes. */
const REQUIRED = {
  'mapreduce.input.lineinputformat.linespermap': 1,
  'stream.map.output': 'rawbytes',
  'stream.reduce.input': 'rawbytes',
  'mapreduce.partition.binarypartitioner.left.offset': 0,
  'mapreduce.partition.binarypartitioner.right.offset': 3,
};

/** A folder that both the tasks and this process can reach. */
function sharedFolder(job: JobRun, options: HadoopOptions): Promise<string> {
  const hdfs = realHdfsFor(pathsOf(job));
  if (hdfs) return fileSystemOf(hdfs).temporaryFolder();
  if (options.sharedDisk) return localDisk.temporaryFolder();
  const advice = "Call configure({ fileSystem: 'webhdfs://NAMENODE:9870' }) first.";
  throw new TsmrError('BAD_ARGUMENT', `Hadoop's tasks report through its HDFS, and none is named. ${advice}`);
}

/** The files for Hadoop to put beside each task, the script first. */
function writeJobFiles(job: JobRun, bundle: string, folder: string, mailbox: string): string[] {
  const [script, jobFile, splitsFile] = [basename(bundle), JOB_FILE, SPLITS_FILE].map((name) => join(folder, name));
  copyFileSync(bundle, script);
  const splitOffsets = [0];
  for (const split of job.splits) {
    const bytes = serialize(split);
    appendFileSync(splitsFile, bytes);
    splitOffsets.push(splitOffsets[splitOffsets.length - 1] + bytes.length);
  }
  writeFileSync(jobFile, serialize({ job: packJob(job), mailbox, splitOffsets } satisfies JobFile));
  return [script, jobFile, splitsFile];
}

function streamingFlags(job: JobRun, options: HadoopOptions, shared: string, files: string[]): string[] {
  const { node = 'node', archives = [], properties } = options;
  const folder = splitUri(shared)?.path ?? `file://${shared}`;
  const script = `"${node}" ${basename(files[0])}`;
  return [
    ...propertyFlags('-D', { ...DEFAULTS, ...properties, ...REQUIRED }),
    ...['-files', files.map((path) => `file://${path}`).join()],
    ...(archives.length > 0 ? ['-archives', archives.join()] : []),
    ...['-input', `${folder}/tasks`, '-inputformat', `${LIBRARY}.NLineInputFormat`],
    ...['-output', `${folder}/unused`, '-outputformat', `${LIBRARY}.NullOutputFormat`],
    ...['-mapper', `${script} map`, '-reducer', `${script} reduce`, '-numReduceTasks', String(job.spec.reducers)],
    ...['-partitioner', `${LIBRARY}.BinaryPartitioner`],
  ];
}

/** Reads the tasks' reports until the job has ended. If they cannot be read, the job is stopped. */
async function follow(
  mailbox: string,
  ledger: Ledger,
  start: (stop: AbortSignal) => Promise<string | null>,
): Promise<string | null> {
  const deaf = new AbortController();
  const running = start(AbortSignal.any([ledger.stop, deaf.signal]));
  const ended = Promise.allSettled([running]);
  try {
    for (let hasEnded = false; !hasEnded;) {
      hasEnded = Boolean(await Promise.race([ended, sleep(POLL_MS)]));
      for await (const report of takeReports(mailbox)) ledger.receive(report);
    }
  } catch (error) {
    deaf.abort();
    await running;
    throw error;
  }
  return running;
}

export async function runOnHadoop(job: JobRun, options: HadoopOptions): Promise<JobResults> {
  const jar = findStreamingJar(options);
  const bundle = await bundleFor(require.resolve('./task'), job.spec);
  const shared = await sharedFolder(job, options);
  // Not under TSMR_HOME, which has a space in it on macOS. Hadoop cannot ship a file from such a path.
  // It may hold a token, so it is registered for clearing should this process be killed.
  const privateFolder = stagedPath(tmpdir());
  mkdirSync(privateFolder, { mode: 0o700 });
  try {
    const mailbox = joinPath(shared, 'reports');
    await fileSystemOf(shared).makeFolder(mailbox);
    await writeFile(joinPath(shared, 'tasks'), [Buffer.from('task\n'.repeat(job.splits.length))]);
    const files = writeJobFiles(job, bundle, privateFolder, mailbox);
    const args = ['jar', jar, ...streamingFlags(job, options, shared, files)];
    const generic = propertyFlags('-D', options.properties ?? {});
    const ledger = new Ledger(job);
    const trouble = job.signal.aborted
      ? null
      : await follow(mailbox, ledger, (stop) => runJob(options, args, generic, stop));
    return ledger.outcome('Hadoop', trouble);
  } finally {
    await localDisk.remove(privateFolder);
    await fileSystemOf(shared).remove(shared);
  }
}
