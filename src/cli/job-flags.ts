import { type Command, Option } from 'commander';
import { interruptSignal } from './exit';
import { parseNumber, parseSize } from './flag-values';

export interface JobFlags {
  readonly workers?: number;
  readonly splitSize?: number;
  readonly memoryLimit?: number;
}

/** The flags of every command that runs a job. */
export function addJobFlags(command: Command): Command {
  const options = [
    new Option('--workers <count>', 'worker threads (default: one per core)').argParser(parseNumber),
    new Option('--split-size <size>', 'input per map task, such as 32MB').argParser(parseSize),
    new Option('--memory-limit <size>', 'memory that the shuffle may hold, such as 1GB').argParser(parseSize),
  ];
  for (const option of options) command.addOption(option.helpGroup('Job options:'));
  return command;
}

/** The job options that the flags stand for, with a signal that Ctrl-C aborts. */
export function jobOptions({ workers, splitSize, memoryLimit }: JobFlags): JobFlags & { signal: AbortSignal } {
  return { workers, splitSize, memoryLimit, signal: interruptSignal() };
}
