import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { TsmrError } from '../../common/errors';
import { type Launch, Launched, tellingLines } from '../remote/launch';
import type { HadoopOptions } from './hadoop';

const JOB_CLIENT = 'org.apache.hadoop.mapred.JobClient';
const YARN_CLIENT = 'org.apache.hadoop.yarn.client.cli.ApplicationCLI';
const KEPT_FAILURES = 8;

function commandOf(options: HadoopOptions): string {
  const { HADOOP_CMD, HADOOP_HOME } = process.env;
  return options.command ?? HADOOP_CMD ?? (HADOOP_HOME ? join(HADOOP_HOME, 'bin/hadoop') : 'hadoop');
}

function runHadoop(options: HadoopOptions, args: string[], onLine?: Launch['onLine']): Launched {
  const advice = 'Give hadoop() the path of `command`, or set HADOOP_HOME.';
  // The job's id is known only from the client's log.
  return new Launched(commandOf(options), args, { env: { HADOOP_ROOT_LOGGER: 'INFO,console' }, advice, onLine });
}

export function findStreamingJar(options: HadoopOptions): string {
  const { HADOOP_STREAMING, HADOOP_HOME = '/usr/lib/hadoop' } = process.env;
  const named = options.streamingJar ?? HADOOP_STREAMING;
  const folders = [join(HADOOP_HOME, 'share/hadoop/tools/lib'), HADOOP_HOME, '/usr/lib/hadoop-mapreduce'];
  const jars = folders.filter(existsSync).flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const jar = named ?? jars.find((path) => /hadoop-streaming[\d.-]*\.jar$/.test(path));
  if (jar && existsSync(jar)) return jar;
  const problem = named ? `There is no file ${named}.` : `There is no hadoop-streaming jar in ${folders.join(', ')}.`;
  throw new TsmrError(
    'MISSING_DEPENDENCY',
    `${problem} Give hadoop() its path as \`streamingJar\`, or set HADOOP_HOME.`,
  );
}

/** A shell that runs `command` when its input closes, as it does if this process dies, however that happens. */
function runAfterOurDeath(command: string[]): ChildProcess {
  return spawn('sh', ['-c', 'read -r _ || exec "$@"', 'sh', ...command], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
}

const applicationOf = (jobId: string): string => jobId.replace('job', 'application');

const killArgs = (generic: string[], jobId: string): string[] => [JOB_CLIENT, ...generic, '-kill', jobId];

/** MapReduce's own kill cleans up after the job, but needs a history server if the job has just ended. YARN's does not. */
async function killJob(options: HadoopOptions, generic: string[], jobId: string): Promise<void> {
  const gentle = runHadoop(options, killArgs(generic, jobId));
  if ((await gentle.ended) || /Could not find job|as it has already/.test(gentle.lastWords)) return;
  const killer = runHadoop(options, [YARN_CLIENT, 'application', ...generic, '-kill', applicationOf(jobId)]);
  if (await killer.ended) return;
  const advice = `It may still be running: stop it with \`mapred job -kill ${jobId}\`.`;
  throw new TsmrError('CLUSTER', `Hadoop did not stop the job. ${advice} It said:\n${killer.lastWords}`);
}

/**
 * Runs `hadoop` with `args` until its job has ended, or `stop` has made it end. Resolves to an account of its failure,
 * or to `null`. `generic` holds the user's `-D` flags, which may say where the cluster is.
 */
export async function runJob(
  options: HadoopOptions,
  args: string[],
  generic: string[],
  stop: AbortSignal,
): Promise<string | null> {
  let jobId: string | undefined;
  let hasEnded = false;
  let guard: ChildProcess | undefined;
  const failures = new Set<string>();
  const client = runHadoop(options, args, (line) => {
    jobId ??= /(?:Submitting tokens for|Running) job: (job_\w+)/.exec(line)?.[1];
    if (jobId) guard ??= runAfterOurDeath([commandOf(options), ...killArgs(generic, jobId)]);
    hasEnded ||= /Job job_\w+ (completed successfully|failed with state)/.test(line);
    const [failure] = tellingLines(line.replace(/^.* INFO .*?(?=Job job_\w+ failed)/, ''));
    const isTelling = failure && /^(Error: |Caused by: |Job job_|\[.*\]Container )/.test(failure);
    if (isTelling && failures.size < KEPT_FAILURES) failures.add(failure);
  });
  const kill = (): void => client.kill();
  stop.addEventListener('abort', kill);
  const succeeded = await client.ended.finally(() => stop.removeEventListener('abort', kill));
  try {
    if (succeeded) return null;
    // A job outlives its client.
    if (jobId && !hasEnded) await killJob(options, generic, jobId);
  } finally {
    guard?.kill();
  }
  if (!jobId || !hasEnded) return `It said:\n${client.lastWords}`;

  const logs = `\`yarn logs -applicationId ${applicationOf(jobId)}\` shows the tasks' logs.`;
  return `${logs} It said:\n${[...failures].join('\n')}`;
}
