import type { Command } from 'commander';
import { findPeriodic } from '../signals/time-series';
import { parseNumber } from './flag-values';
import { defineAnalysis } from './series-flags';

export function define(command: Command): void {
  defineAnalysis<{ maxQ?: number }>(
    command.option('--max-q <share>', 'the share of the findings that may be chance (default: 0.01)', parseNumber),
    ['tsmr periodic logs/', "tsmr periodic 'logs/*.csv' --columns temperature --every 10m --json"],
    (inputs, options, { maxQ }) => findPeriodic(inputs, { ...options, maxQ }),
  );
}
