import { type SampleLine, usualWidth } from './sample';

/** In order of preference where they fit equally well: a comma is the likeliest to be there for another reason. */
const SEPARATORS = ['\t', ';', '|', '\x01', ',', ' '];
const OTHER_SEPARATOR = /[\t;|,]/;
const DECIMAL_COMMA = /^[-+]?\d+,\d+(e[-+]?\d+)?$/i;

/** 1 for a line of plain values, less the more its cells look as if they were cut in the wrong places. */
function neatness({ cells, kinds, brokenQuotes }: SampleLine): number {
  const worth = (cell: string, field: number): number => {
    if (kinds[field] !== 'text') return 1;
    return OTHER_SEPARATOR.test(cell) ? 0.5 : 0.9;
  };
  return (cells.reduce((total, cell, field) => total + worth(cell, field), 0) - brokenQuotes) / cells.length;
}

/** How well the lines make a table of several columns; 0 if they do not. */
function tableScore(lines: readonly SampleLine[], separator: string): number {
  const width = usualWidth(lines);
  const table = lines.filter((line) => line.cells.length === width);
  if (width < 2) return 0;
  const hasValues = table.some((line) => line.count('value') > 0);
  const isMost = 2 * table.length > lines.length;
  const near = lines.filter(({ cells }) => cells.length > 1 && cells.length !== width).length;
  if (separator === ' ') {
    // Spaces are in names and sentences too, so they separate only where they leave numbers.
    const numeric = table.filter((line) => 2 * line.count('value') >= width).length;
    const isUnderOneName =
      lines[0].cells.length === 1 && !table.some((line) => [0, width].includes(line.count('value')));
    const isPlainTable =
      lines.at(-table.length) === table[0] && (table[0] === lines[0] || table[0].count('text') === width);
    if (!hasValues || isUnderOneName || (!isPlainTable && 2 * numeric < table.length)) return 0;
  } else if (!isMost && !(hasValues && table.length > 1) && lines[0].cells.length === 1) {
    return 0;
  }
  const score = table.reduce((total, line) => total + 1 + neatness(line), near / 2) / lines.length;
  return separator === ' ' ? score / 2 : score;
}

/** `sample` splits the file's first lines at a separator. `text` is those lines, to see which are worth a try. */
export function findSeparator(text: string, sample: (separator: string) => SampleLine[]): string {
  let best = { separator: '', score: 0 };
  for (const separator of SEPARATORS) {
    if (!text.includes(separator) || (separator === ' ' && best.score >= 1)) continue;
    const lines = sample(separator);
    if (separator === ',' && isOneColumnOfDecimals(lines)) return ';';
    const score = tableScore(lines, separator);
    if (score > best.score) best = { separator, score };
  }
  if (best.separator !== ' ' && best.score > 0) return best.separator;
  const later = sample(',').slice(-8);
  // A date and a time, or a number in groups, is one value with a space in it.
  const isOneValue = later.some((line) => line.cells.length === 1 && line.kinds[0] === 'value');
  return best.score > 0 && !isOneValue ? ' ' : ',';
}

/** Under a header with no comma, `1,5` is one number rather than two. */
function isOneColumnOfDecimals([header, ...rows]: readonly SampleLine[]): boolean {
  if (header?.cells.length !== 1 || header.kinds[0] !== 'text' || !rows.some((row) => row.cells.length === 2))
    return false;
  return rows.every(({ cells, kinds }) =>
    cells.length === 1 ? kinds[0] !== 'text' : DECIMAL_COMMA.test(cells.join()),
  );
}
