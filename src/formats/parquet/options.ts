import { checkOptionNames } from '../../common/options';
import type { Format } from '../format';

/** Parquet files, as frames. The fields of a struct become columns with dotted names, and lists stay arrays. */
export function parquet(options: Readonly<Record<string, never>> = {}): Format {
  checkOptionNames('parquet', options, []);
  return { name: 'parquet', options };
}
