import type { Frame } from '../../frame/frame';
import type { Input } from '../../mapreduce/input';
import { withOrigin } from '../evidence';
import { analyse } from './analyse';
import { findingsOf } from './findings';
import { CORRELATION_OPTIONS, type CorrelationOptions, checkOptions } from './options';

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
  checkOptions('findCorrelations', options, CORRELATION_OPTIONS);
  const { across, maxLag, threshold = DEFAULT_THRESHOLD } = options;
  const { groups, signals, notes, evidence } = await analyse(input, options, threshold);
  const findings = findingsOf(groups, { signals, hasLags: Boolean(maxLag), across }, notes);
  return withOrigin(findings, { analysis: 'correlations', across, evidence });
}
