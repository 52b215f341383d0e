import { escapeHtml } from '../common/html';
import { printable } from '../common/printable';
import { formatCount } from '../common/units';
import { cellText, shownPositions } from './cell-text';
import type { Column } from './column';
import type { Frame } from './frame';
import type { TextTableOptions } from './text-table';

/** Readable on a light and on a dark page. */
export const AMBER = '#c77c02';

/** Users' text, on one line. */
export const safe = (text: string): string => escapeHtml(printable(text));

export const faint = (html: string): string => `<span style="opacity:0.7">${html}</span>`;

const cell = (tag: 'td' | 'th', column: Column | null, html: string): string =>
  `<${tag} style="text-align:${column?.type === 'number' ? 'right' : 'left'};white-space:pre">${html}</${tag}>`;

/** The column of a search's findings that says whether each is more than chance. */
function verdictsOf(frame: Frame): Column | null {
  const column = frame.columns.includes('significant') && frame.columns.includes('r') ? frame.col('significant') : null;
  return column?.type === 'boolean' ? column : null;
}

/** Says how many of a frame's findings may be chance. Empty if none may, or if they are not findings. */
export function chanceWarning(frame: Frame): string {
  const verdicts = verdictsOf(frame)?.toArray() ?? [];
  const chance = verdicts.filter((significant) => significant === false).length;
  if (chance === 0) return '';
  const all = verdicts.length;
  const which =
    all === 1 ? 'This finding' : `${chance === all ? 'All' : `${formatCount(chance)} of`} ${formatCount(all)} findings`;
  return `${which} may be chance: unrelated signals like these would often match as well.`;
}

/** A frame as a table that takes its colours and borders from the page. Findings that may be chance are marked. */
export function htmlTable(frame: Frame, { maxRows = 20, maxColumns = 20, types }: TextTableOptions = {}): string {
  const verdicts = verdictsOf(frame);
  const names = shownPositions(frame.columns.length, maxColumns).map((at) => (at === null ? null : frame.columns[at]));
  const columns = names.map((name) => (name === null ? null : frame.col(name)));
  const head = columns.map((column, at) => {
    const type = column && types ? `<br><span style="opacity:0.6;font-weight:normal">${column.type}</span>` : '';
    return cell('th', column, safe(names[at] ?? '…') + type);
  });
  const rows = shownPositions(frame.numRows, maxRows).map((row) => {
    const mayBeChance = row !== null && verdicts?.get(row) === false;
    const cells = columns.map((column) => {
      if (row === null || column === null) return cell('td', column, faint('…'));
      if (mayBeChance && column === verdicts) return cell('td', column, `<b style="color:${AMBER}">may be chance</b>`);
      const text = safe(cellText(column, row));
      return cell('td', column, column.get(row) === null ? faint(`<i>${text}</i>`) : mayBeChance ? faint(text) : text);
    });
    return `<tr>${cells.join('')}</tr>`;
  });
  const table = `<thead><tr>${head.join('')}</tr></thead><tbody>${rows.join('')}</tbody>`;
  return `<div style="overflow-x:auto"><table style="margin:0">${table}</table></div>`;
}
