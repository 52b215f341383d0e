import { TsmrError } from '../../common/errors';
import { badOption, checkChoice, checkInteger, checkOptionNames } from '../../common/options';
import { checkDuration, type Duration } from '../../frame/time-scale';
import { JOB_OPTION_NAMES, type JobOptions } from '../../mapreduce/job-options';
import { METHODS, type Method } from '../correlation';
import { ROLE_OPTIONS, type RoleOptions } from '../roles/roles';
import type { SentinelOptions } from '../sentinels/sentinels';
import { DETRENDS } from '../series/detrend';
import type { Detrend } from '../series/series';

export interface MatrixOptions extends RoleOptions, SentinelOptions, JobOptions {
  /** `'pearson'` by default. */
  readonly method?: Method;
  /** Correlates the means over buckets of this length, such as `'10m'`. */
  readonly every?: Duration;
  /** Compares the devices in this one signal, in place of the signals of each device. */
  readonly across?: string;
  /** `'linear'` (or `true`) removes each signal's trend, and `'difference'` correlates the changes. */
  readonly detrend?: Detrend;
}

export interface CorrelationOptions extends MatrixOptions {
  /** A pair is a finding when |r| is above this. 0.75 by default. */
  readonly threshold?: number;
  /** Pairs only this signal, or with `across` this device, with the others. It is `a` in every finding. */
  readonly reference?: string;
  /** Tries every lag up to this many steps, in both directions, and reports the strongest. */
  readonly maxLag?: number;
}

export const MATRIX_OPTIONS: readonly string[] = [
  ...ROLE_OPTIONS,
  'method',
  'every',
  'across',
  'detrend',
  'sentinels',
  ...JOB_OPTION_NAMES,
];
export const CORRELATION_OPTIONS: readonly string[] = ['threshold', 'reference', 'maxLag', ...MATRIX_OPTIONS];

export function checkOptions(caller: string, options: CorrelationOptions, known: readonly string[]): void {
  checkOptionNames(caller, options, known);
  const { threshold, across, by } = options;
  if (threshold !== undefined && !(typeof threshold === 'number' && threshold >= 0 && threshold <= 1)) {
    throw badOption('threshold', threshold, 'a number from 0 to 1');
  }
  for (const name of ['reference', 'across'] as const) {
    if (options[name] !== undefined && typeof options[name] !== 'string')
      throw badOption(name, options[name], 'one name');
  }
  checkChoice('method', options.method, METHODS);
  checkChoice('detrend', options.detrend, DETRENDS);
  checkInteger('maxLag', options.maxLag, 0);
  checkDuration('every', options.every);
  if (across !== undefined && (by === null || options.columns !== undefined)) {
    const other = by === null ? '`by: null`' : '`columns`';
    throw new TsmrError(
      'BAD_ARGUMENT',
      `\`across\` compares the devices in one signal, so it cannot go with ${other}.`,
    );
  }
}
