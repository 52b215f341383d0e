import type { Command } from 'commander';
import { findChanges } from '../signals/time-series';
import { parseNumber } from './flag-values';
import { defineAnalysis } from './series-flags';

export function define(command: Command): void {
  defineAnalysis<{ threshold?: number }>(
    command.option('--threshold <change>', 'list changes in correlation of at least this (default: 0.3)', parseNumber),
    ['tsmr changes logs/', 'tsmr changes logs/ --devices pump007 --every 5m --json'],
    (inputs, options, { threshold }) => findChanges(inputs, { ...options, threshold }),
  );
}
