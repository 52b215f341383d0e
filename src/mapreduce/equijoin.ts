import { checkChoice, checkOptionNames } from '../common/options';
import type { Cell } from '../frame/column';
import type { Outer } from '../frame/join';
import type { Dataset } from './dataset';
import type { Input } from './input';
import { JOB_OPTION_NAMES, type JobOptions, OUTPUT_OPTION_NAMES, type OutputOptions } from './job-options';
import { storeJob } from './submit';
import { type MapFunction, userProgram, type Values } from './user-functions';

export interface EquijoinOptions extends JobOptions, OutputOptions {
  /** Also keeps the keys that only this side has, or with `'full'`, that only one side has. */
  readonly outer?: Outer;
  /** Gives the left input its keys. Not needed for stored pairs. */
  readonly mapLeft?: MapFunction | null;
  readonly mapRight?: MapFunction | null;
  /** Called once per joined key. A side that lacks the key is `null`. */
  readonly reduce?: ((key: Cell, left: Values, right: Values) => unknown) | null;
}

const OPTION_NAMES = [...JOB_OPTION_NAMES, ...OUTPUT_OPTION_NAMES, 'outer', 'mapLeft', 'mapRight', 'reduce'];

/**
 * Joins two inputs on their keys. Without a `reduce`, each key gives every combination of a left and a right value,
 * as rows whose columns end in `.l` and `.r`.
 *
 * @example
 * const byDevice = (_, rows) => keyval(rows.col('device'), rows.drop('device'));
 * await equijoin('readings.csv', 'devices.csv', { mapLeft: byDevice, mapRight: byDevice, outer: 'left' });
 */
export async function equijoin(left: Input, right: Input, options: EquijoinOptions = {}): Promise<Dataset> {
  checkOptionNames('equijoin', options, OPTION_NAMES);
  checkChoice('outer', options.outer, ['left', 'right', 'full']);
  const { mapLeft, mapRight, reduce, outer } = options;
  const program = userProgram(require.resolve('./join-logic'), 'joinLogic', { mapLeft, mapRight, reduce }, { outer });
  return storeJob({ name: 'equijoin', sources: [left, right], program, reduces: true, options });
}
