import type { Split, SplitPart } from './spec';

const MB = 2 ** 20;
const TASKS_PER_WORKER = 6;
const SMALLEST_SPLIT = MB;
const LARGEST_SPLIT = 128 * MB;
// Opening a file takes about as long as reading this much of it.
const FILE_COST_BYTES = 32 * 1024;
const GZIP_EXPANSION = 8;

/** The work in reading this much of a file, in bytes of plain text. */
export function readingCost(path: string, bytes: number): number {
  return FILE_COST_BYTES + bytes * (path.endsWith('.gz') ? GZIP_EXPANSION : 1);
}

/** Several tasks for each worker, so that they finish together. */
export function splitSizeFor(cost: number, workers: number): number {
  return Math.max(SMALLEST_SPLIT, Math.min(Math.ceil(cost / (workers * TASKS_PER_WORKER)), LARGEST_SPLIT));
}

export function partBytes(part: SplitPart): number {
  return 'batch' in part ? part.batch.length : part.piece.end - part.piece.start;
}

/** Joins neighbouring parts of one source into splits of about `splitSize`, so that small files share a task. */
export function packSplits(parts: readonly SplitPart[], splitSize: number): Split[] {
  const splits: { parts: SplitPart[]; bytes: number }[] = [];
  let filled = Infinity;
  for (const part of parts) {
    const bytes = partBytes(part);
    const cost = 'batch' in part ? bytes : readingCost(part.piece.file.path, bytes);
    if (filled + cost / 2 > splitSize || splits.at(-1)?.parts[0].source !== part.source) {
      splits.push({ parts: [], bytes: 0 });
      filled = 0;
    }
    const split = splits[splits.length - 1];
    split.parts.push(part);
    split.bytes += bytes;
    filled += cost;
  }
  return splits;
}
