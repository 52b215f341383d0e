import { Column } from '../../frame/column';
import { type KeyVal, keyval } from '../../frame/keyval';
import { excerpt } from '../csv/field-text';
import type { RowFaults } from '../field-values';
import type { Piece, ReadContext } from '../format';
import { readLines } from '../source/lines';
import { linesIn, startOfLine } from '../text/lines';
import type { JsonlDetail } from './chunks';
import { parseJson } from './json-text';

const ADVICE = 'Each line must be JSON values, or JSON keys, a tab and JSON values, with counts that divide.';

/** `null` for a bad line. An array is many items, and the shorter side repeats, as in `keyval`. */
function sidesOf(line: string): unknown[][] | null {
  try {
    const sides = line.split('\t').map((json) => [parseJson(json)].flat());
    const lengths = sides.map(({ length }) => length);
    const longest = Math.max(...lengths);
    if (sides.length > 2 || lengths.some((length) => length !== longest && longest % length !== 0)) return null;
    return sides.map((side) => Array.from({ length: longest }, (_, at) => side[at % side.length]));
  } catch {
    return null;
  }
}

/** rmr2's JSON format. */
export async function* readPairs(
  piece: Piece<JsonlDetail>,
  faults: RowFaults,
  context: ReadContext,
): AsyncGenerator<KeyVal> {
  const { source } = piece.detail;
  for await (const { bytes, offset } of readLines(piece, source, { context })) {
    const parsed = linesIn(bytes, source.encoding).flatMap((line, index) => {
      const sides = line.trim() === '' ? [[]] : sidesOf(line);
      const problem = (): string => `${excerpt(line)} holds no pairs`;
      if (!sides)
        faults.add(() => ({ offset: offset + startOfLine(bytes, index), problem: problem(), advice: ADVICE }));
      return sides ? [sides] : [];
    });
    const values = Column.from(parsed.flatMap((sides) => sides[sides.length - 1]));
    if (values.length === 0) continue;
    const keys = parsed.flatMap((sides) => (sides.length === 2 ? sides[0] : sides[0].map(() => null)));
    yield parsed.some((sides) => sides.length === 2) ? keyval(keys, values) : keyval(values);
  }
}
