import { formatCount, formatDuration } from '../../common/units';
import { Frame } from '../../frame/frame';
import { AMBER, faint, htmlTable, safe } from '../../frame/html-table';
import type { Counters } from '../../job/counters';
import type { JobSummary, Phase, TaskRecord } from '../../job/events';
import { BLUE, GREEN, line, RED, TRACK } from './html';

/** A job with more tasks is drawn by its longest ones and its failures. */
const MOST_BARS = 200;
const MOST_COUNTERS = 100;
/** A task this many times slower than the median, and by a time worth having, holds up its phase. */
const SKEWED = 3;
const SKEWED_MS = 500;

const COLOURS: Record<Phase, string> = { map: BLUE, reduce: GREEN };

const duration = ({ startMs, endMs }: TaskRecord): number => endMs - startMs;
const median = (values: number[]): number => values.sort((a, b) => a - b)[(values.length - 1) >> 1];
const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

/** Bars flow one after another in their lane, since an untrusted notebook loses absolute positions. */
function lane(tasks: readonly TaskRecord[], elapsedMs: number): string {
  const percent = (milliseconds: number): string => `${((100 * milliseconds) / elapsedMs).toFixed(2)}%`;
  let drawnTo = 0;
  const bars = tasks.map((task) => {
    const start = Math.max(task.startMs, drawnTo);
    const gap = start - drawnTo;
    drawnTo = Math.max(start, task.endMs);
    const outcome = task.succeeded ? `${formatCount(task.records)} records` : 'failed';
    const title = `${task.phase} ${task.task}, attempt ${task.attempt}: ${formatDuration(duration(task))}, ${outcome}`;
    const size = `display:inline-block;height:14px;margin-left:${percent(gap)};width:${percent(drawnTo - start)}`;
    const paint = `background-color:${task.succeeded ? COLOURS[task.phase] : RED};box-shadow:inset -1px 0 #0006`;
    return `<span title="${title}" style="${size};${paint}"></span>`;
  });
  return `<div style="background-color:${TRACK};font-size:0;line-height:0;white-space:nowrap">${bars.join('')}</div>`;
}

function timeline({ tasks, elapsedMs }: JobSummary): string {
  const drawn = tasks
    .toSorted((a, b) => Number(a.succeeded) - Number(b.succeeded) || duration(b) - duration(a))
    .slice(0, MOST_BARS)
    .sort((a, b) => a.startMs - b.startMs);
  const lanes = [...new Set(drawn.map(({ worker }) => worker))].map((worker) => {
    const own = drawn.filter((task) => task.worker === worker);
    return `<div style="margin:2px 0" title="${safe(worker)}">${lane(own, elapsedMs)}</div>`;
  });
  const kinds = [...new Set(drawn.map(({ phase, succeeded }) => (succeeded ? phase : 'failed')))];
  const legend = kinds.map((kind) => `<span style="color:${kind === 'failed' ? RED : COLOURS[kind]}">■</span> ${kind}`);
  const part = drawn.length < tasks.length ? `, ${drawn.length} of ${formatCount(tasks.length)} attempts drawn` : '';
  const caption = `${legend.join(' &nbsp;')} &nbsp;${faint(`a lane for each worker, 0 to ${formatDuration(elapsedMs)}${part}`)}`;
  return `<div style="max-width:640px">${lanes.join('')}</div>${line(caption)}`;
}

function phases({ tasks }: JobSummary): string {
  const advice: string[] = [];
  const rows = [...new Set(tasks.map(({ phase }) => phase))].map((phase) => {
    const attempts = tasks.filter((task) => task.phase === phase);
    const done = attempts.filter(({ succeeded }) => succeeded);
    const [typical = 0, slowest] = [median(done.map(duration)), largest(done.map(duration))];
    const records = done.map((task) => task.records);
    const isUneven = largest(records) > SKEWED * median(records) || phase === 'reduce';
    if (isUneven && slowest > SKEWED * typical && slowest - typical > SKEWED_MS) {
      const cause = phase === 'map' ? 'A file that cannot be split' : 'A key with many of the values';
      advice.push(`One ${phase} task took far longer than most. ${cause} is the usual cause.`);
    }
    return {
      phase,
      tasks: new Set(attempts.map(({ task }) => task)).size,
      'median time': formatDuration(typical),
      slowest: formatDuration(slowest),
      skew: typical > 0 ? Number((slowest / typical).toFixed(1)) : null,
      'median records': median(records) ?? null,
      'most records': largest(records),
      spills: done.reduce((total, { spills }) => total + spills, 0),
      retries: attempts.filter(({ attempt }) => attempt > 1).length,
    };
  });
  const warnings = advice.map((text) => line(`<span style="color:${AMBER}">${text}</span>`));
  const key = line(faint("Skew is the slowest task over the median. A new worker's first task includes its start."));
  return htmlTable(Frame.from(rows)) + key + warnings.join('');
}

function countersTable(counters: Counters): string {
  const rows = Object.entries(counters).flatMap(([group, counts]) =>
    Object.entries(counts).map(([counter, value], at) => ({ group: at === 0 ? group : '', counter, value })),
  );
  return `<div style="margin-top:8px">${htmlTable(Frame.from(rows), { maxRows: MOST_COUNTERS })}</div>`;
}

/** When each task ran and where, how evenly the work was spread, what spilled or was retried, and the counters. */
export function jobPage(job: JobSummary, counters: Counters = job.counters): string {
  return (job.tasks.length > 0 ? timeline(job) + phases(job) : '') + countersTable(counters);
}
