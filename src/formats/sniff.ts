// Tells the kinds of text file apart by their first lines. The dialect of a table is the CSV reader's business.

const SEPARATORS = [',', ';', '\t', '|'];
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$|^(NA|NaN|null)$/i;
const TIME = /^\d[\d/.-]{5,9}([T ]\d\d?[:.][\d:.]+( ?[AP]M|Z|[+-][\d:]+)?)?$|^\d\d?:\d\d[\d:.]*$/;
const NAME_LENGTH = 60;
/** Title, unit and comment lines may stand above a table, and a last line may be cut off. */
const AGREEING_SHARE = 0.8;

const shareOf = <Item>(items: readonly Item[], test: (item: Item) => boolean): number =>
  items.filter(test).length / items.length;

function parsesAsJson(text: string): boolean {
  try {
    // Python writes these words, which JSON lacks.
    JSON.parse(text.replace(/\b(NaN|Infinity)\b/g, '0'));
    return true;
  } catch {
    return false;
  }
}

/** rmr2's form: a JSON key, a tab, and a JSON value. */
export function isJsonPair(line: string): boolean {
  const sides = line.split('\t');
  return sides.length === 2 && sides.every(parsesAsJson);
}

function isJsonLine(line: string): boolean {
  return (
    /^\s*\{\s*"/.test(line) ||
    (/^\s*[[{]/.test(line) && parsesAsJson(line)) ||
    (/^[[{]|\t[[{]/.test(line) && isJsonPair(line))
  );
}

/** The rows from the first that has the usual number of cells; `null` when the lines do not agree on a number. */
function tableIn(rows: readonly string[][]): string[][] | null {
  const widths = rows.slice(rows.length >> 1).map(({ length }) => length);
  const width = widths.toSorted((a, b) => a - b)[widths.length >> 1];
  const body = rows.slice(rows.findIndex(({ length }) => length === width));
  const table = body.filter(({ length }) => length === width);
  const isRegular = table.length >= Math.min(AGREEING_SHARE * body.length, Math.max(2, body.length - 1));
  return isRegular && 2 * table.length >= Math.min(rows.length, 20) ? table : null;
}

const isValue = (cell: string): boolean => NUMBER.test(cell) || TIME.test(cell);

/** Log messages often hold the same number of commas too, but what lies between them is prose. */
function holdsData(table: readonly string[][]): boolean {
  const [first, ...rest] = table;
  if (first.length < 2) return false;
  const valueColumns = first.filter((_, index) => shareOf(rest, (row) => isValue(row[index])) >= 0.5).length;
  const isNamed = first.every((cell) => !isValue(cell) && cell.length <= NAME_LENGTH);
  if (isNamed && valueColumns > 0) return true;
  const isTerse = shareOf(table.flat(), (cell) => isValue(cell) || !cell.includes(' ')) >= 0.7;
  return isTerse && shareOf(table.flat(), (cell) => cell.length <= NAME_LENGTH) > 0.9;
}

function isTable(lines: readonly string[]): boolean {
  const bare = lines
    .filter((line) => !line.startsWith('#'))
    .map((line) => line.replace(/"([^"]*)"/g, (_, inner) => (isValue(inner) ? inner.replace(/,/g, '.') : 'q')));
  if (bare.length === 0) return false;
  const isSeparated = SEPARATORS.some((separator) => {
    const rows = bare.map((line) => line.split(separator));
    // Prose puts a space after its commas.
    const isProse =
      separator === ',' &&
      shareOf(
        rows.flatMap((row) => row.slice(1)),
        (cell) => /^ \p{L}/u.test(cell),
      ) === 1;
    const table = tableIn(rows.map((row) => row.map((cell) => cell.trim())));
    return table !== null && !isProse && holdsData(table);
  });
  if (isSeparated) return true;
  const spaced = tableIn(bare.map((line) => line.trim().split(/\s+/)));
  const cells = spaced?.slice(spaced.length > 1 ? 1 : 0).flat() ?? [];
  return shareOf(cells, isValue) >= 0.5 && shareOf(cells, (cell) => NUMBER.test(cell)) >= 0.25;
}

/** `lines` are the first ones that are not blank. */
export function kindOfText(lines: readonly string[]): 'jsonl' | 'csv' | 'text' {
  if (shareOf(lines, isJsonLine) >= 0.5) return 'jsonl';
  return isTable(lines) ? 'csv' : 'text';
}
