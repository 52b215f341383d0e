import { TsmrError } from '../common/errors';
import { badOption, checkChoice, checkOptionNames } from '../common/options';
import type { Column } from '../frame/column';
import { asColumn } from '../frame/frame-source';
import { correlation, METHODS, type Method } from './correlation';

/** A `Column`, an array or a typed array. `null`, `undefined` and `NaN` are missing. */
export type Readings = Column | ArrayLike<number | boolean | Date | null | undefined>;

export interface CorOptions {
  /** `'pearson'` by default. */
  readonly method?: Method;
}

function numbersOf(name: string, readings: Readings): Float64Array {
  if (readings instanceof Float64Array) return readings;
  const column = asColumn(readings);
  if (!column) throw badOption(name, readings, "a column, such as frame.col('speed'), or an array of numbers");
  return column.numbers();
}

/**
 * The correlation of two signals, paired by position, over the positions at which both have a value.
 * It is `NaN` when there are fewer than three such pairs, or when either signal is flat on them.
 *
 * @example cor(log.col('y'), log.col('v'), { method: 'spearman' })
 */
export function cor(x: Readings, y: Readings, options: CorOptions = {}): number {
  checkOptionNames('cor', options, ['method']);
  checkChoice('method', options.method, METHODS);
  const a = numbersOf('x', x);
  const b = numbersOf('y', y);
  if (a.length !== b.length) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `cor pairs values by position, but x has ${a.length} and y has ${b.length}. findCorrelations pairs them by time.`,
    );
  }
  return correlation(a, b, options.method).r;
}
