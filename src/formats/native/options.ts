import type { Format } from '../format';

/**
 * The default for a job's output: Arrow IPC files that keep keys, types and nested values, and that pandas, Polars and
 * DuckDB open. As an input format it also reads the Arrow and Feather files of other tools.
 */
export function native(): Format {
  return { name: 'native', options: {} };
}
