// Styles are inline and colours translucent or inherited. They then hold in light and dark themes, and in an
// untrusted notebook, from which Jupyter strips style sheets.
import { escapeHtml } from '../../common/html';
import { printableLines } from '../../common/printable';
import { faint } from '../../frame/html-table';

/** One value in several forms, by MIME type. */
export type MimeBundle = Record<string, unknown>;

export const BLUE = '#3b82f6';
export const GREEN = '#22a06b';
export const RED = '#e5484d';
export const TRACK = 'rgba(128,128,128,0.18)';

export const line = (html: string): string => `<div style="margin:4px 0">${html}</div>`;

export const fold = (summary: string, body: string): string =>
  `<details><summary style="cursor:pointer">${summary}</summary><div style="margin:6px 0 6px 16px">${body}</div></details>`;

export function notesHtml(notes: readonly string[]): string {
  const style = `margin:4px 0;padding-left:8px;border-left:3px solid ${TRACK};white-space:pre-wrap`;
  const html = (note: string): string =>
    escapeHtml(printableLines(note)).replace(/(?<=^|\s)`([^`]+)`/g, '<code>$1</code>');
  return notes.map((note) => `<div style="${style}">${faint(html(note))}</div>`).join('');
}

export const notesText = (notes: readonly string[]): string[] => notes.map((note) => `note: ${printableLines(note)}`);

/** The classes keep MathJax from typesetting what lies between two dollar signs of the user's. */
export function bundle(html: string, lines: readonly string[]): MimeBundle {
  return {
    'text/html': `<div class="tsmr mathjax_ignore tex2jax_ignore" style="font-size:13px">${html}</div>`,
    'text/plain': lines.join('\n'),
  };
}
