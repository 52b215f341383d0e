import type { Command } from 'commander';
import { explainIncident } from '../signals/time-series';
import { defineAnalysis } from './series-flags';

interface Flags {
  readonly from: string;
  readonly to?: string;
  readonly baselineFrom?: string;
  readonly baselineTo?: string;
}

export function define(command: Command): void {
  defineAnalysis<Flags>(
    command
      .requiredOption('--from <time>', 'when the incident began')
      .option('--to <time>', 'when it ended (default: the last reading)')
      .option('--baseline-from <time>', 'the start of the baseline (default: the first reading)')
      .option('--baseline-to <time>', 'its end (default: the start of the incident)'),
    ["tsmr incident logs/ --from '2024-03-09 14:00' --to '2024-03-09 18:00'"],
    (inputs, options, { from, to, baselineFrom, baselineTo }) => {
      const baseline = baselineFrom || baselineTo ? [baselineFrom ?? null, baselineTo ?? from] : undefined;
      return explainIncident(inputs, { ...options, incident: [from, to ?? null], baseline });
    },
  );
}
