import { TsmrError } from '../../common/errors';
import type { Head } from '../source/head';
import { afterLineEnd } from '../source/piece-window';
import { distinctNames } from '../table-schema';
import { excerpt, spelling } from './field-text';
import { findTableStart, isComment, type TableStart } from './header';
import { findNumberStyles } from './number-style';
import type { CsvOptions } from './options';
import type { Layout } from './plan-types';
import { type SampleLine, sampleLines, usualWidth } from './sample';
import { findSeparator } from './separator';

const TO_FIND_SEPARATOR = { lines: 200, cells: 150 };
const TO_FIND_TYPES = { lines: 200, cells: 800 };
const SEPARATOR_LINE = /^"?sep=(.)"?(?:\r\n?|\n)/i;
const MOST_HEADINGS = 64;

export interface FoundLayout {
  readonly layout: Layout;
  /** The offset in the head's bytes of the first row. */
  readonly firstRow: number;
  readonly rows: readonly SampleLine[];
  readonly notes: readonly string[];
}

export interface LayoutRequest {
  readonly options: CsvOptions;
  readonly keepsUnnamed: boolean;
  /** An earlier file's, whose names a file with no header takes over if it is as wide. */
  readonly earlier?: Layout;
}

function afterLines(bytes: Buffer, count: number): number {
  const ends = bytes.toString('latin1').matchAll(/\r\n?|\n/g);
  let left = count;
  for (const end of ends) if (--left === 0) return end.index + end[0].length;
  return bytes.length;
}

/** Empty names become `V3`, as in R. */
function columnNamesOf(cells: readonly string[]): string[] {
  return distinctNames(cells, (field) => `V${field + 1}`);
}

/** A name or `''` for each field, with the empty columns at the right. */
function headerCells({ header, rows }: TableStart, notes: string[]): string[] {
  const width = usualWidth(rows);
  if (!header) return Array(width).fill('');
  const cells = [...header.cells];
  if (cells[0] === '#' && width > 0 && cells.length === width + 1) cells.shift();
  else if (isComment(header)) cells[0] = cells[0].replace(/^#+\s+/, '');
  const isAlwaysWider = rows.length > 0 && rows.every((row) => row.cells.length > cells.length);
  if (!isAlwaysWider) return cells;
  if (width === cells.length + 1 && rows.some((row) => row.filled === width)) {
    notes.push("The header is one name short, so the first field is taken for row names, as R writes them: 'V1'.");
    return ['', ...cells];
  }
  return cells;
}

function describeSkipped(path: string, head: Head, { titles, units }: TableStart): string[] {
  const describe = (lines: readonly SampleLine[], what: string): string[] => {
    if (lines.length === 0) return [];
    const first = excerpt(spelling(head.bytes, lines[0].start, lines[0].end, head.source.encoding));
    return [
      `Skipped ${lines.length === 1 ? '1 line' : `${lines.length} lines`} ${what} in ${path}, starting with ${first}.`,
    ];
  };
  return [...describe(titles, 'above the table'), ...describe(units, 'of units below the header')];
}

/** How a file is arranged, from its head. `undefined` if the head has no line with anything in it. */
export function findLayout(path: string, head: Head, request: LayoutRequest): FoundLayout | undefined {
  const { options, earlier } = request;
  const { quote = '"' } = options;
  let from = options.skipLines ? afterLines(head.bytes, options.skipLines) : 0;
  const text = head.bytes.toString('latin1', from);
  if (options.encoding === undefined && /^(?:[^\0]\0){4}|^(?:\0[^\0]){4}/.test(text)) {
    const name = text[0] === '\0' ? 'utf-16be' : 'utf-16le';
    throw new TsmrError('BAD_DATA', `${path} is not plain text. If it is UTF-16, set \`encoding\` to '${name}'.`);
  }
  const declared = SEPARATOR_LINE.exec(text);
  from += declared?.[0].length ?? 0;
  const sample = (separator: string, most = TO_FIND_SEPARATOR): SampleLine[] =>
    sampleLines(path, head, from, { separator, quote }, most);
  const separator = options.separator ?? declared?.[1] ?? findSeparator(text, sample);
  const lines = sample(separator, TO_FIND_TYPES);
  if (lines.length === 0) return undefined;

  const start = findTableStart(lines, options);
  const { header, titles, units, rows } = start;
  const notes = describeSkipped(path, head, start);
  const cells = headerCells(start, notes);
  const named = cells.findLastIndex((cell) => cell !== '') + 1;
  const filled = Math.max(1, named, ...rows.map((row) => (row.cells.length <= cells.length ? row.filled : 0)));
  const inherited = !header && earlier?.mostFields === cells.length ? earlier.names : undefined;
  const given = options.names ?? inherited;
  if (
    options.names &&
    !options.padShortRows &&
    (options.names.length < filled || options.names.length > cells.length)
  ) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `\`names\` has ${options.names.length} names, but ${path} has ${filled} columns.`,
    );
  }
  const names = given ?? columnNamesOf(cells.slice(0, request.keepsUnnamed ? undefined : filled));
  if (!header && !options.names && options.header !== false) {
    notes.push(
      `Found no header in ${path}, so its columns are called '${names[0]}' and so on. \`names\` can name them.`,
    );
  }
  if (header && start.isHeaderGuessed) {
    const line = head.bytes.toString('latin1', 0, header.start).split(/\r\n?|\n/).length;
    notes.push(
      `Took line ${line} of ${path} for the header, though no column of numbers or times below it confirms that. If it is a row, set \`header: false\`.`,
    );
  }
  const renamed = header && !given ? names.filter((name, field) => name !== cells[field]) : [];
  if (renamed.length > 0)
    notes.push(`Columns with an empty or repeated name are called ${excerpt(renamed.join("', '"))}.`);

  const above = header ? [header, ...units, ...titles] : titles;
  const last = units.at(-1) ?? header ?? titles.at(-1);
  const layout: Layout = {
    separator,
    quote,
    hasHeader: header !== undefined,
    names,
    styles: findNumberStyles(rows, names.length, separator, options),
    leastFields: options.padShortRows ? 1 : header && !given ? named : names.length,
    mostFields: options.names?.length ?? cells.length,
    headings: above.slice(0, MOST_HEADINGS).map((line) => head.bytes.toString('latin1', line.start, line.end)),
  };
  const firstRow = last ? Math.min(afterLineEnd(head.bytes, last.end), head.bytes.length) : from;
  return { layout, firstRow, rows, notes };
}
