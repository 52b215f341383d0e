import { type Command, Option } from 'commander';
import { TsmrError } from '../common/errors';
import type { JobOptions } from '../mapreduce/job-options';
import { interruptSignal } from './exit';
import { parseNumber, parseSize } from './flag-values';

export interface JobFlags {
  readonly backend?: 'local' | 'spark' | 'hadoop';
  readonly master?: string;
  readonly workers?: number;
  readonly splitSize?: number;
  readonly memoryLimit?: number;
}

/** The flags of every command that runs a job. */
export function addJobFlags(command: Command): Command {
  const options = [
    new Option('--backend <name>', 'where tasks run (default: local)').choices(['local', 'spark', 'hadoop']),
    new Option('--master <url>', "Spark's master, such as yarn (default: local[*])").implies({ backend: 'spark' }),
    new Option('--workers <count>', 'worker threads (default: one per core)').argParser(parseNumber),
    new Option('--split-size <size>', 'input per map task, such as 32MB').argParser(parseSize),
    new Option('--memory-limit <size>', 'memory that the shuffle may hold, such as 1GB').argParser(parseSize),
  ];
  for (const option of options) command.addOption(option.helpGroup('Job options:'));
  return command;
}

function backendOf({ backend, master }: JobFlags): JobOptions['backend'] {
  if (backend === 'spark') return require('../backends/spark/spark').spark({ master });
  if (master !== undefined) throw new TsmrError('BAD_ARGUMENT', `--master is for Spark, not for --backend ${backend}.`);
  return backend === 'hadoop' ? require('../backends/hadoop/hadoop').hadoop() : backend;
}

/** The job options that the flags stand for, with a signal that Ctrl-C aborts. */
export function jobOptions(flags: JobFlags): Omit<JobOptions, 'inputFormat' | 'reducers'> & { signal: AbortSignal } {
  const { workers, splitSize, memoryLimit } = flags;
  return { backend: backendOf(flags), workers, splitSize, memoryLimit, signal: interruptSignal() };
}
