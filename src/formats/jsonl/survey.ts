import { isMissingWord } from '../csv/field-text';
import type { Piece } from '../format';
import { chunksOf, type JsonlDetail } from './chunks';
import { textOf } from './json-text';
import type { JsonlOptions } from './options';
import type { Field, Scanner } from './scanner';

const HEAD_BYTES = 1 << 14;
const SAMPLED_VALUES = 50;
const DATE_CHARACTERS = 10;

/** What some lines tell of one field. Plain data. */
export interface Found {
  readonly path: readonly string[];
  readonly key: string;
  readonly kinds: number;
  /** The text of its first values. */
  readonly samples: readonly string[];
}

/** A field's first values, and with `days` one more for each day that they start with. */
function sample(scanner: Scanner, field: Field, samples: string[], days?: Set<string>): void {
  for (let row = 0; row < scanner.rowCount && (days || samples.length < SAMPLED_VALUES); row++) {
    const json = scanner.jsonAt(field, row);
    const text = json === null || json[0] === '[' ? '' : textOf(json).trim();
    const isNewDay = days !== undefined && days.size < days.add(text.slice(0, DATE_CHARACTERS)).size;
    if (!isMissingWord(text) && (isNewDay || samples.length < SAMPLED_VALUES)) samples.push(text);
  }
}

/** The fields of a piece or of its first lines, in order of first appearance. `dated` fields give all their days. */
export async function survey(
  piece: Piece<JsonlDetail>,
  options: JsonlOptions,
  extent: 'head' | 'all',
  dated: ReadonlySet<string> = new Set(),
): Promise<Found[]> {
  const found = new Map<string, Found & { kinds: number; samples: string[] }>();
  const days = new Set<string>();
  for await (const { scanner } of chunksOf(piece, options, extent === 'head' ? { blockSize: HEAD_BYTES } : {})) {
    for (const field of scanner.fields.values()) {
      const { path, key } = field;
      const entry = found.get(key) ?? { path, key, kinds: 0, samples: [] };
      const kinds = scanner.kindsOf(field);
      found.set(key, entry);
      const isNew = kinds !== entry.kinds;
      if (isNew || dated.has(key)) sample(scanner, field, entry.samples, dated.has(key) ? days : undefined);
      entry.kinds = kinds;
    }
    if (extent === 'head') break;
  }
  return [...found.values()].filter(({ kinds }) => kinds !== 0);
}
