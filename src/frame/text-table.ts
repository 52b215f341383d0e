import { printable } from '../common/printable';
import { counted } from '../common/units';
import { cellText, shownPositions } from './cell-text';
import type { Frame } from './frame';

export interface TextTableOptions {
  /** Beyond this many, the middle rows are left out. 20 by default. */
  readonly maxRows?: number;
  /** Beyond this many, the middle columns are left out. 20 by default. */
  readonly maxColumns?: number;
  /** Shows each column's type under its name. */
  readonly types?: boolean;
}

const GAP = '  ';
const ELLIPSIS = '…';

function widthOf(text: string): number {
  // The package's Unicode tables are slow to load, and most tables have no need of them.
  return /^[ -~…]*$/.test(text) ? text.length : require('string-width').default(text);
}

const widest = (texts: readonly string[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

/** Pads on the right, so that numbers which are then set flush right have their decimal points in line. */
function alignPoints(cells: readonly string[]): string[] {
  const fractions = cells.map((cell) => /^-?\d+(\.\d+)?$/.exec(cell)).map((match) => match && (match[1] ?? ''));
  const longest = widest(fractions.map((fraction) => fraction ?? ''));
  return cells.map((cell, row) => cell + ' '.repeat(longest - (fractions[row]?.length ?? longest)));
}

function columnLines(heading: readonly string[], cells: readonly string[], numeric: boolean): string[] {
  const body = numeric ? alignPoints(cells) : cells;
  const width = Math.max(widest(heading), widest(body));
  return [...heading, '─'.repeat(width), ...body].map((text, line) => {
    const padding = line === heading.length ? '' : ' '.repeat(width - widthOf(text));
    return numeric ? padding + text : text + padding;
  });
}

/** `4,000 rows × 9 columns`. */
export function shapeText({ numRows, columns }: Frame): string {
  return `${counted(numRows, 'row')} × ${counted(columns.length, 'column')}`;
}

/** A frame as aligned plain text that is safe to print on a terminal. Its size follows when not all is shown. */
export function textTable(frame: Frame, { maxRows = 20, maxColumns = 20, types }: TextTableOptions = {}): string {
  const rows = shownPositions(frame.numRows, maxRows);
  const positions = shownPositions(frame.columns.length, maxColumns);
  const columns = positions.map((position) => {
    if (position === null)
      return columnLines(types ? [ELLIPSIS, ''] : [ELLIPSIS], Array(rows.length).fill(ELLIPSIS), false);
    const name = frame.columns[position];
    const column = frame.col(name);
    const cells = rows.map((row) => (row === null ? ELLIPSIS : printable(cellText(column, row))));
    return columnLines(types ? [printable(name), column.type] : [printable(name)], cells, column.type === 'number');
  });
  const lines = (columns[0] ?? []).map((_, line) =>
    columns
      .map((column) => column[line])
      .join(GAP)
      .trimEnd(),
  );
  const complete = rows.length > 0 && columns.length > 0 && !rows.includes(null) && !positions.includes(null);
  return (complete ? lines : [...lines, shapeText(frame)]).join('\n');
}
