import { printable } from '../../common/printable';
import { counted, formatBytes } from '../../common/units';
import { faint, safe } from '../../frame/html-table';
import { FILE_OUTPUT, FRAMEWORK } from '../../job/counters';
import type { Dataset } from '../../mapreduce/dataset';
import { bundle, fold, line, type MimeBundle, notesHtml, notesText } from './html';
import { jobPage } from './job-page';

export function datasetView({ path, format, summary, counters, notes }: Dataset): MimeBundle {
  const reduced = summary?.tasks.some(({ phase }) => phase === 'reduce');
  const records = counters[FRAMEWORK]?.[`${reduced ? 'Reduce' : 'Map'} output records`];
  const bytes = counters[FILE_OUTPUT]?.['Bytes Written'];
  const facts = [
    ...(records === undefined ? [] : [counted(records, 'record')]),
    ...(bytes === undefined ? [] : [formatBytes(bytes)]),
    `${format.name} format`,
  ].join(' · ');
  const heading = line(`<b>Dataset</b> · ${safe(facts)}`) + line(faint(`${safe(path)} · load it with fromDfs()`));
  const page = summary ? fold(faint('The job that made it'), jobPage(summary)) : '';
  return bundle(heading + page + notesHtml(notes), [
    `Dataset · ${printable(facts)}`,
    printable(path),
    ...notesText(notes),
  ]);
}
