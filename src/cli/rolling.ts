import type { Command } from 'commander';
import { rollingCorrelation } from '../signals/time-series';
import { defineAnalysis } from './series-flags';

export function define(command: Command): void {
  defineAnalysis<{ window: string }>(
    command.requiredOption('--window <size>', 'a number of samples, or a span such as 6h'),
    ['tsmr rolling logs/ --columns speed,flow --devices pump007 --window 6h'],
    (inputs, options, { window }) => rollingCorrelation(inputs, { ...options, window: Number(window) || window }),
  );
}
