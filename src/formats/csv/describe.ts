import type { ReadPlan } from '../format';
import type { CsvDetail, CsvShared } from './plan-types';

/** How the first file of a plan is written, for people to check. */
export function describeDialect({ pieces }: ReadPlan<CsvShared, CsvDetail>): Record<string, string | boolean | null> {
  if (pieces.length === 0) return {};
  const { layout, source } = pieces[0].detail;
  return {
    separator: layout.separator,
    decimal: layout.styles.some((style) => style.decimal === ',') ? ',' : '.',
    quote: layout.quote,
    header: layout.hasHeader,
    encoding: source.recodeFrom ?? source.encoding ?? 'utf-8 or windows-1252',
    gzip: source.gzip,
  };
}
