import { type Command, Option } from 'commander';
import { correlationMatrix, findCorrelations } from '../signals/correlate/find-correlations';
import type { CorrelationOptions } from '../signals/correlate/options';
import { METHODS } from '../signals/correlation';
import { parseNumber } from './flag-values';
import { addJobFlags, type JobFlags, jobOptions } from './job-flags';
import { addJsonFlag, type OutputFlags, printFrame, printLine, printNotes } from './output';
import { addReadFlags, type ReadFlags, readOptions } from './read-flags';
import { addRoleFlags, type RoleFlags, roleOptions } from './role-flags';

type QuestionFlags = Pick<
  CorrelationOptions,
  'threshold' | 'reference' | 'method' | 'every' | 'maxLag' | 'across' | 'detrend'
>;

interface Flags extends QuestionFlags, RoleFlags, ReadFlags, JobFlags, OutputFlags {
  readonly matrix?: boolean;
  readonly html?: string;
}

const EXAMPLES = `
Examples:
  tsmr correlate logs/
  tsmr correlate 'logs/*.csv' --by device --max-lag 12 --html report.html
  tsmr correlate logs/ --across temperature --every 10m --json`;

async function correlate(inputs: string[], flags: Flags): Promise<void> {
  const { threshold, reference, maxLag, method, every, across, detrend } = flags;
  const options = {
    method,
    every,
    across,
    detrend,
    ...roleOptions(flags),
    ...readOptions(flags),
    ...jobOptions(flags),
  };
  if (flags.matrix) return printFrame(await correlationMatrix(inputs, options), flags);
  const findings = await findCorrelations(inputs, { ...options, threshold, reference, maxLag });
  if (findings.numRows > 0 || flags.json) {
    await printFrame(findings, flags);
  } else {
    printNotes(findings.notes);
    printLine('No pair is above the threshold. --threshold lowers it, and --matrix shows every r.');
  }
  if (flags.html === undefined) return;
  const { writeReport } = require('../plot/report') as typeof import('../plot/report');
  await writeReport(findings, flags.html, { title: `Correlations in ${inputs.join(', ')}` });
  printNotes([`Wrote the report to ${flags.html}.`]);
}

export function define(command: Command): void {
  command
    .argument('<input...>', 'files, folders or quoted globs')
    .option('--threshold <r>', 'list the pairs with |r| above this (default: 0.75)', parseNumber)
    .option('--reference <signal>', 'pair only this signal with the others')
    .addOption(new Option('--method <name>', 'the coefficient (default: pearson)').choices(METHODS))
    .option('--every <duration>', 'correlate means over buckets, such as 10m')
    .option('--max-lag <steps>', 'try every lag up to this, in both directions', parseNumber)
    .option('--across <signal>', 'compare the devices in this signal')
    .addOption(new Option('--detrend <kind>', 'remove trends first').choices(['linear', 'difference']))
    .addOption(
      new Option('--matrix', 'print every r as a square table').conflicts(['threshold', 'reference', 'maxLag', 'html']),
    )
    .option('--html <file>', 'also write a report with plots')
    .addHelpText('after', EXAMPLES)
    .action(correlate);
  for (const addFlags of [addJsonFlag, addRoleFlags, addReadFlags, addJobFlags]) addFlags(command);
}
