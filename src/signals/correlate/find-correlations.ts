import type { Frame } from '../../frame/frame';
import type { Input } from '../../mapreduce/input';
import { withOrigin } from '../evidence';
import type { CorrelationOptions, MatrixOptions } from './options';

const DEFAULT_THRESHOLD = 0.75;

/**
 * Finds the signals that move together in each device, and says which findings may be chance.
 *
 * The result has a row for each pair with |r| above `threshold`, the significant ones first: `group` (the device),
 * `a`, `b`, `r`, `n` (complete pairs), `lag` (positive when `a` leads), `nEff` (how many independent readings they
 * are worth), `p`, `q` (p allowing for every pair and lag tried) and `significant` (q at most 0.05). Its `notes` say
 * what was inferred, and which signals are flat.
 *
 * @example
 * await findCorrelations('logs/*.csv', { by: 'device', threshold: 0.75 });
 * await findCorrelations('logs/', { across: 'temperature', every: '10m' });
 */
export async function findCorrelations(input: Input, options: CorrelationOptions = {}): Promise<Frame> {
  // Loaded on first use, so that a program or a worker that only maps and reduces starts without them.
  const { analyse } = require('./analyse') as typeof import('./analyse');
  const { findingsOf } = require('./findings') as typeof import('./findings');
  const { checkOptions, CORRELATION_OPTIONS } = require('./options') as typeof import('./options');
  checkOptions('findCorrelations', options, CORRELATION_OPTIONS);
  const { across, maxLag = 0, threshold = DEFAULT_THRESHOLD } = options;
  const { groups, signals, notes, evidence } = await analyse(input, options, threshold);
  const findings = findingsOf(groups, { signals, maxLag, across }, notes);
  return withOrigin(findings, { analysis: 'correlations', across, evidence });
}

/**
 * The r of every pair of signals, as a square table for `plot.heatmap`: a column `signal` with the names, and a
 * column for each. An undefined r is missing. Several devices give a square each, under a first column `group`.
 *
 * @example
 * await correlationMatrix('logs/pump-7.csv', { method: 'spearman' });
 */
export async function correlationMatrix(input: Input, options: MatrixOptions = {}): Promise<Frame> {
  const { analyse } = require('./analyse') as typeof import('./analyse');
  const { EVERY_PAIR } = require('./hits') as typeof import('./hits');
  const { matrixOf } = require('./matrix') as typeof import('./matrix');
  const { checkOptions, MATRIX_OPTIONS } = require('./options') as typeof import('./options');
  checkOptions('correlationMatrix', options, MATRIX_OPTIONS);
  return matrixOf(await analyse(input, options, EVERY_PAIR), options.across === undefined ? 'signal' : 'device');
}
