// Tells the title, the header and the units from the first row of data.

import { isTimeName } from '../time/time-reader';
import { isIdName } from './column-evidence';
import type { CsvOptions } from './options';
import { type SampleLine, usualWidth } from './sample';

const UNIT =
  /^[[(].*[\])]$|[°%µ²³]|^deg|^[a-z]{1,4}\/[a-z\d^]{1,4}$|^[kmunMh]?(V|A|W|Wh|Pa|Hz|m|g|s|l|N|Nm|bar|C|F|K|ohm)$|^(rpm|ppm|ppb|psi|lux|dBm?|volts|amps|sec|min|units?)$/i;
const FAULT = /err|fail|fault|over|under|invalid|open|off|bad/i;

export interface TableStart {
  /** The lines before the header, or before the data if there is none. */
  readonly titles: readonly SampleLine[];
  readonly header: SampleLine | undefined;
  /** The lines between the header and the data. */
  readonly units: readonly SampleLine[];
  readonly rows: readonly SampleLine[];
}

export function isComment({ cells }: SampleLine): boolean {
  return cells[0].startsWith('#') && cells[0] !== '#N/A';
}

/** The fields in which the later lines hold numbers, times or booleans. */
function valueFields(lines: readonly SampleLine[], width: number): number[] {
  const table = lines.filter((line) => line.cells.length === width);
  const later = table.slice(table.length > 8 ? table.length >> 1 : Number(table.length > 1));
  return [...Array(width).keys()].filter((field) => {
    const values = later.filter((line) => line.kinds[field] === 'value').length;
    const texts = later.filter((line) => line.kinds[field] === 'text').length;
    return values > 0 && (table.length <= 8 || values >= texts);
  });
}

function isUnitsLine(line: SampleLine, fields: readonly number[]): boolean {
  const texts = fields.filter((field) => line.kinds[field] === 'text').map((field) => line.cells[field]);
  if (texts.length === 0 || texts.some((text) => FAULT.test(text))) return false;
  const values = line.count('value');
  if (values === 0 && new Set(texts).size > 1) return true;
  // A lone word among the numbers is a bad row unless it is a known unit. A ratio's unit may be written 1.
  return (
    line.cells.every((cell, field) => line.kinds[field] !== 'value' || cell === '1') &&
    texts.every((text) => UNIT.test(text))
  );
}

/** Names such as `device,1,2,3` pass for data, but for their first word. */
function startsWithName(line: SampleLine, others: readonly SampleLine[]): boolean {
  const [first] = line.cells;
  return (
    /^[a-z_ ]+$/i.test(first) &&
    (isIdName(first) || isTimeName(first)) &&
    others.every(({ cells }) => cells[0] !== first)
  );
}

/** The likeliest header among the lines above the data: the one that names the most columns. */
function bestHeader(above: readonly SampleLine[], width: number, filled: number): SampleLine | undefined {
  let best: SampleLine | undefined;
  let mostNames = 0;
  for (const line of above) {
    const fits =
      line.cells.length >= Math.min(width - 1, filled) && line.filled <= width + Number(line.cells[0] === '#');
    if (!fits || line.count('text') === 0) continue;
    // Of equals the first wins, being above the units, except among comments and lone cells, where titles come first.
    const names = Math.min(width, new Set(line.cells.filter((cell) => cell !== '')).size) - Number(isComment(line)) / 2;
    if (names > mostNames || (names === mostNames && (isComment(line) || (width === 1 && !UNIT.test(line.cells[0]))))) {
      [best, mostNames] = [line, names];
    }
  }
  return best;
}

function headerOfText(lines: readonly SampleLine[], width: number, names: CsvOptions['names']): number {
  if (names) return lines.findIndex(({ cells }) => names.every((name, field) => name === cells[field]));
  const filled = Math.max(...lines.map((line) => (line.cells.length === width ? line.filled : 0)));
  return lines.findIndex((line) => line.filled >= Math.min(2, filled) && (!isComment(line) || line.cells[0] === '#'));
}

function headerOfValues(lines: readonly SampleLine[], width: number, fields: readonly number[]): number {
  const isData = (line: SampleLine): boolean =>
    line.cells.length >= Math.min(width, (fields.at(-1) ?? 0) + 1) &&
    !(isComment(line) && line.cells.length !== width) &&
    fields.some((field) => line.kinds[field] === 'value') &&
    fields.every((field) => line.kinds[field] !== 'text');
  const firstData = lines.findIndex(
    (line, index) => isData(line) && (index > 0 || !startsWithName(line, lines.slice(1))),
  );
  const above = lines.slice(0, firstData < 0 ? 1 : firstData);
  const worded = above.filter((line) => fields.every((field) => line.kinds[field] !== 'value'));
  const filled = Math.max(...lines.slice(above.length).map((line) => line.filled), 1);
  const header =
    bestHeader(
      worded.slice(0, width === 1 && worded.length <= 2 && !worded.some(isTitle) ? 1 : undefined),
      width,
      filled,
    ) ??
    above.find(
      (line) =>
        line.cells.length === width &&
        (line.kinds[0] === 'text' || line.cells[0] === '') &&
        (fields[0] === 0 || startsWithName(line, lines.slice(above.length))),
    ) ??
    // Names that do not match the rows in number are still no title: the rows are then reported.
    worded.findLast((line) => line.filled > 1 && !isComment(line) && line.count('value') === 0);
  return header ? lines.indexOf(header) : -1;
}

function isTitle(line: SampleLine): boolean {
  return isComment(line) || /\w \w/.test(line.cells[0]);
}

export function findTableStart(lines: readonly SampleLine[], options: CsvOptions): TableStart {
  const width = usualWidth(lines);
  const fields = valueFields(lines, width);
  let at = -1;
  if (options.header !== false) {
    at = fields.length === 0 ? headerOfText(lines, width, options.names) : headerOfValues(lines, width, fields);
  }
  if (at < 0 && options.header === true)
    at = Math.max(
      0,
      lines.findIndex((line) => line.cells.length === width),
    );
  if (at < 0) {
    const isAbove = (line: SampleLine): boolean =>
      line.cells.length !== width &&
      (isComment(line) || (options.header !== false && line.kinds[0] === 'text' && line.cells.length < width));
    const first = Math.max(
      0,
      lines.findIndex((line) => !isAbove(line)),
    );
    return { titles: lines.slice(0, first), header: undefined, units: [], rows: lines.slice(first) };
  }
  let first = at + 1;
  const isRule = ({ cells }: SampleLine): boolean => cells.every((cell) => /^[-=]{3,}$/.test(cell));
  while (first < lines.length && (isRule(lines[first]) || isUnitsLine(lines[first], fields))) first++;
  return { titles: lines.slice(0, at), header: lines[at], units: lines.slice(at + 1, first), rows: lines.slice(first) };
}
