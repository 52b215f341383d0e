// Tells the title, the header and the units from the first row of data.

import { isTimeName } from '../time/time-reader';
import { isIdName } from './column-evidence';
import type { CsvOptions } from './options';
import { type SampleLine, usualWidth } from './sample';

const UNIT_FORMS = [
  /^[[(].*[\])]$|[°%µ²³]|^deg|^[a-z]{1,4}\/[a-z\d^]{1,4}$/i,
  /^[kmunMh]?(V|A|W|Wh|Pa|Hz|m|g|s|l|L|N|Nm|bar|C|F|K)$/,
  /^(rpm|ppm|ppb|psi|lux|dBm?|ohms?|volts?|amps?|watts?|celsius|percent|counts?|sec(onds)?|units?\d*|smp|avg|min|max|tot)$/i,
  /^(utc|gmt|ts|(yyyy|yy|mm|dd|hh|ss)(\W(yyyy|yy|mm|dd|hh|ss))+)$/i,
];
const FAULT = /err|fail|fault|over|under|invalid|open|off|bad/i;
const JUDGED_LINES = 24;

export interface TableStart {
  /** The lines before the header, or before the data if there is none. */
  readonly titles: readonly SampleLine[];
  readonly header: SampleLine | undefined;
  /** Set if the rows are text too, so that only its place marks the header. */
  readonly isHeaderGuessed?: boolean;
  /** The lines between the header and the data. */
  readonly units: readonly SampleLine[];
  readonly rows: readonly SampleLine[];
}

const isUnit = (text: string): boolean => UNIT_FORMS.some((form) => form.test(text));

export function isComment({ cells }: SampleLine): boolean {
  return cells[0].startsWith('#') && cells[0] !== '#N/A';
}

/** The fields in which the later lines hold numbers, times or booleans. */
function valueFields(lines: readonly SampleLine[], width: number): number[] {
  const table = lines.filter((line) => line.cells.length === width);
  const later = table.slice(Math.max(Number(table.length > 1), table.length - JUDGED_LINES));
  return [...Array(width).keys()].filter((field) => {
    const kinds = later.map((line) => line.kinds[field]).filter((kind) => kind !== 'missing');
    // What comes before the first value may be a header.
    const body = kinds.slice(Math.max(0, Math.min(kinds.indexOf('value'), 4)));
    return body.includes('value') && 2 * body.filter((kind) => kind === 'value').length >= body.length;
  });
}

/** Words among the numbers are a bad row, unless they are known units or too many and varied for that. */
function isUnitsLine(line: SampleLine, fields: readonly number[]): boolean {
  const texts = fields.filter((field) => line.kinds[field] === 'text').map((field) => line.cells[field]);
  if (texts.length === 0 || texts.some((text) => FAULT.test(text))) return false;
  if (line.count('value') === 0) return texts.some(isUnit) || new Set(texts).size > 2;
  // A ratio's unit may be written 1.
  return line.cells.every((cell, field) => line.kinds[field] !== 'value' || cell === '1') && texts.every(isUnit);
}

/** A line under the names, or a row of units that has none. In a lone column, one dash is a missing value. */
function isRule({ cells }: SampleLine): boolean {
  return cells.every((cell) => /^[-=]*$/.test(cell)) && cells.join().length > 2;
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

/** Of lines with no values, the one that names the most columns. */
function fullestNames(lines: readonly SampleLine[], width: number, filled: number): SampleLine | undefined {
  if (width === 1) {
    const lone = lines.filter((line) => line.filled === 1 && line.kinds[0] === 'text');
    return (
      lone.find((line) => !isComment(line) && !/\w \w/.test(line.cells[0])) ??
      lone.findLast((line) => !isUnit(line.cells[0]))
    );
  }
  let best: SampleLine | undefined;
  let mostNames = 0;
  for (const line of lines) {
    const mostCells = width + Number(line.cells[0] === '#');
    if (line.cells.length < Math.min(width - 1, filled) || line.filled > mostCells || line.count('text') === 0)
      continue;
    const names = Math.min(width, new Set(line.cells.filter((cell) => cell !== '')).size) - Number(isComment(line)) / 2;
    // Of equals the first wins, being above the units, unless the later is a comment below prose or names the time.
    const winsTie =
      isComment(line) || (isTimeName(line.cells[0]) && line.cells[0].length > 3 && !isUnit(line.cells[0]));
    if (names > mostNames || (names === mostNames && winsTie)) [best, mostNames] = [line, names];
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
  // Some names may be numbers, as in `time,400,410`.
  const hasNumbersAsNames = (line: SampleLine): boolean =>
    line.cells.length === width &&
    (line.kinds[0] === 'text' || line.cells[0] === '') &&
    (fields[0] === 0 || startsWithName(line, lines.slice(above.length)));
  // Names that do not match the rows in number are still no title: the rows are then reported.
  const hasOnlyNames = (line: SampleLine): boolean => line.filled > 1 && !isComment(line) && line.count('value') === 0;
  const fullest = fullestNames(worded, width, filled);
  const numbered = above.find(hasNumbersAsNames);
  const isLoneWord = width > 1 && fullest?.filled === 1;
  const header = (isLoneWord ? numbered : undefined) ?? fullest ?? numbered ?? worded.findLast(hasOnlyNames);
  return header ? lines.indexOf(header) : -1;
}

/** The header after an empty line, if all above are export details such as `Serial,12345`, which look like rows. */
function headerBelowDetails(lines: readonly SampleLine[], width: number): number {
  const at = lines.findIndex((line, index) => index > 0 && line.followsEmptyLine);
  const keys = lines.slice(0, at).map(({ cells }) => cells[0]);
  const isHeader =
    at > 0 &&
    width > 1 &&
    lines[at].count('text') === width &&
    !lines[at].cells.some((cell) => FAULT.test(cell) || keys.includes(cell));
  const areDetails = new Set(keys).size === keys.length && keys.every((key) => /^\p{L}\D{2,}$/u.test(key));
  return isHeader && areDetails && at > Number(lines[0].count('text') === width) ? at : -1;
}

function withoutHeader(lines: readonly SampleLine[], width: number, options: CsvOptions): TableStart {
  const mayHaveTitle = options.header === undefined;
  const isAbove = (line: SampleLine): boolean =>
    isComment(line)
      ? line.cells.length !== width || /^#+\s/.test(line.cells[0])
      : mayHaveTitle && line.kinds[0] === 'text' && line.cells.length < width;
  const first = lines.findIndex((line) => !isAbove(line));
  const titles = lines.slice(0, Math.max(0, first));
  return { titles, header: undefined, units: [], rows: lines.slice(titles.length) };
}

export function findTableStart(lines: readonly SampleLine[], options: CsvOptions): TableStart {
  const width = usualWidth(lines);
  if (options.header === false) return withoutHeader(lines, width, options);
  const fields = valueFields(lines, width);
  let at = fields.length === 0 ? headerOfText(lines, width, options.names) : headerOfValues(lines, width, fields);
  if (fields.length > 0) at = Math.max(at, headerBelowDetails(lines, width));
  if (at < 0 && options.header) at = lines.findIndex((line) => line.cells.length === width);
  if (at < 0) return withoutHeader(lines, width, options);
  let first = at + 1;
  while (first < lines.length && (isRule(lines[first]) || isUnitsLine(lines[first], fields))) first++;
  const isHeaderGuessed = fields.length === 0 && options.header === undefined && !options.names;
  return {
    titles: lines.slice(0, at),
    header: lines[at],
    isHeaderGuessed,
    units: lines.slice(at + 1, first),
    rows: lines.slice(first),
  };
}
