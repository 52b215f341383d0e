import { Command, CommanderError } from 'commander';
import { type ErrorCode, TsmrError } from '../common/errors';
import { printable } from '../common/printable';
import type { Counters } from '../job/counters';
import { MissingFile, runStreaming, type StreamingJob } from '../mapreduce/streaming/job';
import { PARTITIONER, REDUCERS } from '../mapreduce/streaming/properties';
import {
  refuse,
  splitAssignment,
  takeGenericOption,
  takeRawArguments,
  takeValue,
  UsageError,
} from './fs-shell/hadoop-line';
import { addJobFlags, type JobFlags, jobOptions } from './job-flags';
import { addJsonFlag, type OutputFlags, printJson, printNotes } from './output';

const FLAGS: Readonly<Record<string, string>> = {
  '-input <path>': 'a file, folder or glob; give it again, or use commas, for several',
  '-output <path>': 'a folder that does not exist yet',
  '-mapper <command>': 'run without a shell (default: the identity)',
  '-reducer <command>': 'NONE for a job without a reduce (default: the identity)',
  '-combiner <command>': 'run on the map output before the shuffle',
  '-numReduceTasks <count>': 'the number of part files (default: 1)',
  '-files <path[#name],...>': "put in each task's folder",
  '-file <path>': 'the same, for one',
  '-cmdenv <name=value>': 'set in the environment of the commands',
  '-partitioner <class>': 'KeyFieldBasedPartitioner',
  '-inputformat <class>': 'only TextInputFormat',
  '-outputformat <class>': 'only TextOutputFormat',
  '-io <framing>': 'only text',
  '-D <property=value>': 'a job property',
  '-fs <webhdfs://host:port>': 'what hdfs:/// means',
};

const ONLY_VALUES = { '-inputformat': 'TextInputFormat', '-outputformat': 'TextOutputFormat', '-io': 'text' };

// The exit statuses of Hadoop's own client.
const STATUS = { failed: 1, missingFile: 2, badConfiguration: 3 };
const STATUS_OF_CODE: Partial<Record<ErrorCode, number>> = {
  BAD_ARGUMENT: STATUS.badConfiguration,
  ALREADY_EXISTS: 4,
  NOT_FOUND: 5,
  STORAGE: 5,
  CANCELLED: 6,
};

const GROUP_ORDER = [
  'File System Counters',
  'Job Counters',
  'Map-Reduce Framework',
  'File Input Format Counters',
  'File Output Format Counters',
];

const ownFlags = (): Command =>
  addJsonFlag(addJobFlags(new Command('tsmr streaming').exitOverride().helpOption(false)));

function help(): string {
  const flags = [...Object.entries(FLAGS), ...ownFlags().options.map(({ flags, description }) => [flags, description])];
  const usage = 'Usage: tsmr streaming -input <path> -output <path> -mapper <command> -reducer <command> [options]';
  return [usage, '', ...flags.map(([flag, meaning]) => `  ${flag.padEnd(28)}${meaning}`)].join('\n');
}

/** Commas separate paths, except inside a glob's braces. */
const splitPaths = (text: string): string[] => text.split(/,(?![^{]*\})/);

/** Returns the job, and the arguments that are tsmr's own and not Hadoop's. */
function readJob(args: string[]): [StreamingJob, string[]] {
  const properties = new Map<string, string>();
  const given = new Map(Object.keys(FLAGS).map((flag): [string, string[]] => [flag.split(' ')[0], []]));
  const rest: string[] = [];
  while (args.length > 0) {
    if (takeGenericOption(args, properties)) continue;
    const flag = args.shift() as string;
    if (given.has(flag)) given.get(flag)?.push(takeValue(flag, args));
    else if (/^-[^-]/.test(flag)) throw new UsageError(`The option ${flag} is not supported`);
    else rest.push(flag);
  }
  const all = (flag: string): string[] => given.get(flag) ?? [];
  const one = (flag: string): string | undefined => {
    if (all(flag).length > 1) throw new UsageError(`${flag} is given more than once`);
    return all(flag)[0];
  };
  for (const [flag, only] of Object.entries(ONLY_VALUES)) {
    if ((one(flag) ?? only).split('.').at(-1) !== only) throw new UsageError(`${flag} ${one(flag)} is not supported`);
  }
  const [output, reducer] = [one('-output'), one('-reducer')];
  if (all('-input').length === 0 || output === undefined) throw new UsageError('Both -input and -output are needed');
  const reducers = reducer === 'NONE' ? '0' : one('-numReduceTasks');
  if (reducers !== undefined) properties.set(REDUCERS, reducers);
  if (one('-partitioner')) properties.set(PARTITIONER, all('-partitioner')[0]);
  const job = {
    inputs: all('-input').flatMap(splitPaths),
    output,
    mapper: one('-mapper'),
    combiner: one('-combiner'),
    reducer,
    files: [...all('-files').flatMap(splitPaths), ...all('-file')],
    environment: new Map(all('-cmdenv').map((text) => splitAssignment('-cmdenv', text))),
    properties,
  };
  return [job, rest];
}

function counterLines(counters: Counters): string[] {
  // Programs' own groups come after the framework's, as in Hadoop.
  const rank = (group: string): number => (GROUP_ORDER.includes(group) ? GROUP_ORDER.indexOf(group) : 2.5);
  const groups = Object.entries(counters).sort(([a], [b]) => rank(a) - rank(b));
  const count = groups.reduce((total, [, counts]) => total + Object.keys(counts).length, 0);
  const linesOf = ([group, counts]: (typeof groups)[number]): string[] => [
    `\t${printable(group)}`,
    ...Object.entries(counts).map(
      ([name, value]) => `\t\t${printable(name)}${name === 'Shuffled Maps' ? ' ' : ''}=${value}`,
    ),
  ];
  return [`Counters: ${count}`, ...groups.flatMap(linesOf)];
}

async function run(args: string[]): Promise<void> {
  try {
    const [job, rest] = readJob(args);
    const flags = ownFlags().parse(rest, { from: 'user' }).opts<JobFlags & OutputFlags>();
    const { path, counters, notes } = await runStreaming(job, jobOptions(flags));
    printNotes(notes);
    if (flags.json) printJson({ output: path, counters });
    else process.stderr.write(`${[...counterLines(counters), `Output directory: ${printable(path)}`].join('\n')}\n`);
  } catch (error) {
    if (error instanceof UsageError)
      return refuse(`streaming: ${error.message}. Add --help for the usage.`, STATUS.badConfiguration);
    if (error instanceof CommanderError) process.exitCode = STATUS.badConfiguration;
    else if (!(error instanceof TsmrError)) throw error;
    else if (error instanceof MissingFile) refuse(`streaming: ${error.message}`, STATUS.missingFile);
    else {
      // The engine's way out, `overwrite`, is no option of this command.
      const message = error.message.replace(/^Output (.*) already exists\..*/s, 'Output directory $1 already exists');
      refuse(`streaming: ${message}`, STATUS_OF_CODE[error.code] ?? STATUS.failed);
    }
  }
}

export function define(command: Command): void {
  takeRawArguments(command, help, run);
}
