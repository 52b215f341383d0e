import { printable } from '../../common/printable';
import { formatBytes, formatCount, formatDuration, SECOND_MS } from '../../common/units';
import { faint, safe } from '../../frame/html-table';
import type { JobProgress } from '../../job/events';
import { fractionDone, progressText } from '../../job/progress-text';
import { BLUE, bundle, fold, GREEN, line, type MimeBundle, notesHtml, notesText, RED, TRACK } from './html';
import { jobPage } from './job-page';
import type { JobTally } from './job-tally';

/** Below this, a size and a rate would tell of the start of the job and not of its reading. */
const RATE_FROM_BYTES = 1e6;
const MOST_NOTES = 20;

export function runningView(progress: JobProgress, jobsBefore: number): MimeBundle {
  const text = `${jobsBefore > 0 ? `job ${jobsBefore + 1}: ` : ''}${progress.name} · ${progressText(progress)}`;
  const shape = 'height:8px;border-radius:4px';
  const width = (100 * fractionDone(progress)).toFixed(1);
  const fill = `<span style="display:block;${shape};width:${width}%;background-color:${BLUE}"></span>`;
  const bar = `<span role="progressbar" style="display:inline-block;${shape};width:220px;background-color:${TRACK}">${fill}</span>`;
  return bundle(`${bar} &nbsp;${safe(text)}`, [printable(text)]);
}

function summaryText({ jobs, longest, outcomes, elapsedMs, bytesRead }: JobTally): string {
  const parts = [jobs === 1 && longest ? longest.name : `${formatCount(jobs)} jobs`];
  for (const outcome of ['failed', 'cancelled'] as const) {
    if (outcomes[outcome] > 0) parts.push(jobs === 1 ? outcome : `${outcomes[outcome]} ${outcome}`);
  }
  const time = formatDuration(elapsedMs);
  if (outcomes.succeeded < jobs || bytesRead < RATE_FROM_BYTES) parts.push(time);
  else parts.push(`${formatBytes(bytesRead)} in ${time}`, `${formatBytes((SECOND_MS * bytesRead) / elapsedMs)}/s`);
  return parts.join(' · ');
}

export function finishedView(tally: JobTally, shownElsewhere: ReadonlySet<string>): MimeBundle {
  const { jobs, longest, outcomes, counters } = tally;
  if (!longest) return bundle(faint('The job goes on in the next cell.'), ['The job goes on in the next cell.']);
  const [mark, colour] = outcomes.succeeded === jobs ? ['✓', GREEN] : ['✗', RED];
  const text = summaryText(tally);
  const scope =
    jobs > 1 ? line(faint(`The tasks of the longest job (${safe(longest.name)}), and the counters of all.`)) : '';
  const unseen = [...tally.notes].filter((note) => !shownElsewhere.has(note));
  const notes =
    unseen.length > MOST_NOTES ? [...unseen.slice(0, MOST_NOTES), `${unseen.length - MOST_NOTES} more notes.`] : unseen;
  const summary = `<span style="color:${colour}">${mark}</span> ${faint(safe(text))}`;
  return bundle(fold(summary, scope + jobPage(longest, counters)) + notesHtml(notes), [
    `${mark} ${printable(text)}`,
    ...notesText(notes),
  ]);
}
