import { parseNumberText } from './number-text';
import { type CsvOptions, forColumn } from './options';

/** What the `missing` option adds for one column. */
export interface Markers {
  readonly texts: ReadonlySet<string>;
  /** Matched by value, however they are spelled. */
  readonly numbers: readonly number[];
}

const NONE: Markers = { texts: new Set(), numbers: [] };

export function markersOf(options: CsvOptions, column: string): Markers {
  const given = forColumn(options.missing, column);
  if (given === undefined) return NONE;
  const texts = [given].flat().map((marker) => String(marker).trim());
  const numbers = texts.map((text) => parseNumberText(text, { decimal: '.', groupsThousands: false }, false));
  return { texts: new Set(texts), numbers: numbers.filter((value) => !Number.isNaN(value)) };
}
