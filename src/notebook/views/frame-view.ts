import type { Frame } from '../../frame/frame';
import { AMBER, chanceWarning, faint, htmlTable } from '../../frame/html-table';
import { shapeText, textTable } from '../../frame/text-table';
import { bundle, line, type MimeBundle, notesHtml, notesText } from './html';

const SHOWN = { maxRows: 20, maxColumns: 30 };

export function frameView(frame: Frame, size: string = shapeText(frame)): MimeBundle {
  const warning = chanceWarning(frame);
  const above = warning && line(`<b style="color:${AMBER}">${warning}</b>`);
  const html = above + htmlTable(frame, { ...SHOWN, types: true }) + line(faint(size)) + notesHtml(frame.notes);
  return bundle(html, [...(warning ? [warning] : []), textTable(frame, SHOWN), ...notesText(frame.notes)]);
}
