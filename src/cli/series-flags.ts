import type { Command } from 'commander';
import type { Frame } from '../frame/frame';
import type { SeriesOptions } from '../signals/series/analyse';
import { parseList } from './flag-values';
import { addJobFlags, type JobFlags, jobOptions } from './job-flags';
import { addJsonFlag, type OutputFlags, printFrame, printNotes } from './output';
import { addReadFlags, type ReadFlags, readOptions } from './read-flags';
import { addRoleFlags, type RoleFlags, roleOptions } from './role-flags';

interface SeriesFlags extends RoleFlags, ReadFlags, JobFlags, OutputFlags {
  readonly every?: string;
  readonly devices?: string[];
}

/** Completes a command that runs one analysis over time. `Flags` are those that it has added itself. */
export function defineAnalysis<Flags>(
  command: Command,
  examples: readonly string[],
  analyse: (inputs: string[], options: SeriesOptions, flags: Flags) => Promise<Frame>,
): void {
  command
    .argument('<input...>', 'files, folders or quoted globs')
    .option('--every <duration>', 'take means over buckets first, such as 10m')
    .option('--devices <list>', 'only these devices', parseList)
    .addHelpText('after', `\nExamples:\n  ${examples.join('\n  ')}`)
    .action(async (inputs: string[], flags: Flags & SeriesFlags) => {
      const { every, devices } = flags;
      const options = { every, devices, ...roleOptions(flags), ...readOptions(flags), ...jobOptions(flags) };
      const result = await analyse(inputs, options, flags);
      if (result.numRows > 0 || flags.json) await printFrame(result, flags);
      else printNotes(result.notes);
    });
  for (const addFlags of [addJsonFlag, addRoleFlags, addReadFlags, addJobFlags]) addFlags(command);
}
