import type { Command } from 'commander';
import { findPeriodic } from '../signals/time-series';
import { parseNumber } from './flag-values';
import { defineAnalysis } from './series-flags';

export function define(command: Command): void {
  defineAnalysis<{ falseAlarm?: number }>(
    command.option('--false-alarm <p>', 'the largest false-alarm probability to list (default: 0.05)', parseNumber),
    ['tsmr periodic logs/', "tsmr periodic 'logs/*.csv' --columns temperature --every 10m --json"],
    (inputs, options, { falseAlarm }) => findPeriodic(inputs, { ...options, falseAlarm }),
  );
}
