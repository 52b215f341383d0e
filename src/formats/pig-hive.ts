import { type CsvOptions, csv } from './csv/options';
import type { Format } from './format';

/**
 * The text tables of Pig and Hive: fields separated by the byte 1, with no header and no quotes, and `\N` for missing.
 * Short rows are padded. Takes the options of `csv()`, such as `names`.
 */
export function pigHive(options: CsvOptions = {}): Format {
  return csv({ separator: '\x01', quote: null, header: false, missing: ['\\N'], padShortRows: true, ...options });
}
