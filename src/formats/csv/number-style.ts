import { numberSpelling } from './number-text';
import type { CsvOptions } from './options';
import type { NumberStyle } from './plan-types';
import type { SampleLine } from './sample';

interface Votes {
  point: number;
  comma: number;
  /** Numbers such as 1,234, which prove nothing. */
  eitherComma: number;
  grouped: number;
}

const noVotes = (): Votes => ({ point: 0, comma: 0, eitherComma: 0, grouped: 0 });

function vote(cell: string, votes: Votes): void {
  const { decimal, group, either } = numberSpelling(cell) ?? {};
  if (decimal === '.' || group === ',') votes.point++;
  if (decimal === ',' || group === '.') votes.comma++;
  if (group === ',' || group === '.') votes.grouped++;
  if (either === ',') votes.eitherComma++;
}

function winner({ point, comma }: Votes): NumberStyle['decimal'] | undefined {
  return point === comma ? undefined : point > comma ? '.' : ',';
}

/** Among `845` and `12`, the `2.091` of a spreadsheet may be thousands: a logger would have written `845.000`. */
function mayGroupByPoints(cells: readonly string[]): boolean {
  const small = cells.filter((cell) => /^[1-9]\d{0,2}$/.test(cell));
  const marked = cells.filter((cell) => /\.|\d{4}/.test(cell));
  return new Set(small).size > 1 && marked.length > 1 && marked.every((cell) => numberSpelling(cell)?.either);
}

function stylesWithNoComma(rows: readonly SampleLine[], width: number, separator: string): NumberStyle[] {
  const points: NumberStyle = { decimal: '.', groupsThousands: false };
  if (separator !== ';') return Array(width).fill(points);
  const marked = rows.flatMap(({ cells }) => cells.filter((cell) => /^-?\d+\.\d+$/.test(cell)));
  if (marked.length === 0) return Array(width).fill({ ...points, takesEitherMark: true });
  if (!marked.every((cell) => numberSpelling(cell)?.either)) return Array(width).fill(points);
  // With a decimal comma and no known groups, `2.091` is refused as ambiguous when the column is used.
  return Array.from({ length: width }, (_, field) =>
    mayGroupByPoints(rows.map(({ cells }) => cells[field] ?? '')) ? { ...points, decimal: ',' } : points,
  );
}

/** Each field's style: by its own numbers where they tell, and otherwise by the file's. */
export function findNumberStyles(
  rows: readonly SampleLine[],
  width: number,
  separator: string,
  { decimal }: CsvOptions,
): NumberStyle[] {
  if (decimal) return Array(width).fill({ decimal, groupsThousands: true });
  if (!rows.some(({ cells }) => cells.some((cell) => cell.includes(','))))
    return stylesWithNoComma(rows, width, separator);
  const fields = Array.from({ length: width }, noVotes);
  const file = noVotes();
  fields.forEach((votes, field) => {
    for (const { cells } of rows) vote(cells[field] ?? '', votes);
    for (const key of Object.keys(file) as (keyof Votes)[]) file[key] += votes[key];
  });
  // Spreadsheets separate with semicolons where the comma is taken by decimals.
  const usual = winner(file) ?? (separator === ';' && file.eitherComma > 0 ? ',' : '.');
  return fields.map((votes) => {
    const decimal = winner(votes) ?? usual;
    const isPointFile = decimal === '.' && file.point > 0 && file.comma === 0 && separator !== ';';
    return { decimal, groupsThousands: (file.grouped > 0 && decimal === usual) || isPointFile };
  });
}
