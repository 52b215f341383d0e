import { formatBytes, formatDuration } from '../common/units';
import type { JobProgress } from './events';

/** The share of a job's time that its map phase is taken to need, when there is a reduce too. */
const MAP_SHARE = 0.8;
/** A job that reads less spends its time on something else. */
const FEWEST_BYTES_FOR_A_RATE = 1e6;

/** From 0 to 1. */
export function fractionDone({ mapDone, reduceDone }: JobProgress): number {
  return reduceDone === null ? mapDone : MAP_SHARE * mapDone + (1 - MAP_SHARE) * reduceDone;
}

/** `map 40% · reduce 0% · 850 MB/s · 3 s left`. It ends with the tasks' status, which is users' text. */
export function progressText(progress: JobProgress): string {
  const { mapDone, reduceDone, bytesRead, elapsedMs, status } = progress;
  const done = fractionDone(progress);
  const parts = [`map ${Math.floor(100 * mapDone)}%`];
  if (reduceDone !== null) parts.push(`reduce ${Math.floor(100 * reduceDone)}%`);
  if (progress.phase === 'map' && bytesRead >= FEWEST_BYTES_FOR_A_RATE)
    parts.push(`${formatBytes((1000 * bytesRead) / elapsedMs)}/s`);
  if (done > 0 && done < 1) {
    parts.push(`${formatDuration(1000 * Math.ceil((elapsedMs * (1 - done)) / done / 1000))} left`);
  }
  if (status) parts.push(status);
  return parts.join(' · ');
}
