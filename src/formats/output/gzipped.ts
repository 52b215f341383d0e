import { badOption } from '../../common/options';
import type { Format } from '../format';

/** An output format whose files are compressed: `gzipped(csv())`. Reading needs no such thing, since gzip is detected. */
export function gzipped(format: Format): Format {
  if (!['csv', 'text', 'jsonl', 'custom output'].includes(format?.name)) {
    throw badOption('format', format, 'csv(), text(), jsonl() or a custom output format');
  }
  return { name: format.name, options: { ...format.options, gzip: true } };
}
