import { inspect } from 'node:util';
import { TsmrError } from '../../common/errors';
import { formatBytes } from '../../common/units';
import { itemAt } from '../../frame/items';
import { compareKeys } from '../../frame/order';
import type { Groups } from '../logic';
import { decodeRuns, encodeRuns } from '../wire';
import type { Budget } from './budget';
import { byKey, regroup, runsBytes, sliceGroups } from './groups';
import { type Extent, readExtent, SpillFile } from './spill-file';

/** Whole groups of one sorted run, on disk. */
interface Block {
  readonly extent: Extent;
  readonly firstKey: unknown;
  readonly lastKey: unknown;
  readonly bytes: number;
  readonly isOneKey: boolean;
}

// A step of a merge reads again the block of each run that lies across its start, so these two set that overhead.
const MOST_RUNS_MERGED = 64;
const BLOCKS_PER_BUFFER = 64;
const SMALLEST_BLOCK = 2048;

/** How many of the sorted keys are at most `bound`. */
function countUpTo({ keys }: Groups, bound: unknown): number {
  let low = 0;
  for (let high = keys.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (compareKeys(itemAt(keys, middle), bound) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

function keyTooLarge(key: unknown, bytes: number, limit: number): TsmrError {
  return new TsmrError(
    'LIMIT',
    `The values of key ${inspect(key, { maxStringLength: 200 })} take ${formatBytes(bytes)}, and one key may take ` +
      `${formatBytes(limit)}, half of \`memoryLimit\`. Shrink them on the way with a combiner (the \`combine\` ` +
      'option), use a finer key, or raise `memoryLimit`.',
  );
}

/** Reduce input that does not fit in memory: sorted runs on disk, merged a range of keys at a time. */
export class SortedRuns {
  private readonly file: SpillFile;
  private runs: Block[][] = [];

  constructor(
    folder: string,
    private readonly budget: Budget,
  ) {
    this.file = new SpillFile(folder);
  }

  get isEmpty(): boolean {
    return this.runs.length === 0;
  }

  /** `groups` is sorted by key. The values of a key come back in the order of these calls. */
  add(groups: Groups): void {
    this.runs.push([...this.writeBlocks(groups)]);
  }

  /** Complete groups, in key order. */
  *merged(): Generator<Groups> {
    while (this.runs.length > MOST_RUNS_MERGED) {
      const fewer: Block[][] = [];
      while (this.runs.length > 0) {
        const blocks: Block[] = [];
        for (const groups of this.merge(this.runs.splice(0, MOST_RUNS_MERGED)))
          blocks.push(...this.writeBlocks(groups));
        fewer.push(blocks);
      }
      this.runs = fewer;
    }
    yield* this.merge(this.runs);
  }

  remove(): void {
    this.file.remove();
  }

  // A large group gets a block of its own, so that it is not read until its turn, and its size is known before.
  private *writeBlocks(groups: Groups): Generator<Block> {
    const { keys, offsets, values } = groups;
    const blockBytes = Math.max(SMALLEST_BLOCK, this.budget.sortBuffer / BLOCKS_PER_BUFFER);
    const blockRows = (values.length * blockBytes) / runsBytes(groups);
    for (let start = 0, end = 1; start < keys.length; start = end++) {
      while (end < keys.length && offsets[end + 1] - offsets[start] <= blockRows) end++;
      const block = sliceGroups(groups, start, end);
      // Cloned, because a key that is a slice of a longer string would keep all of that in memory.
      const [firstKey, lastKey] = structuredClone([itemAt(keys, start), itemAt(keys, end - 1)]);
      const extent = this.file.append(encodeRuns(block));
      yield { extent, firstKey, lastKey, bytes: runsBytes(block), isOneKey: end - start === 1 };
    }
  }

  private *merge(runs: Block[][]): Generator<Groups> {
    const nextBlock = runs.map(() => 0);
    let done: { key: unknown } | undefined;
    for (const bound of this.stepEnds(runs.flat())) {
      const parts: Groups[] = [];
      runs.forEach((blocks, run) => {
        for (let at = nextBlock[run]; at < blocks.length && compareKeys(blocks[at].firstKey, bound) <= 0; at++) {
          const groups = decodeRuns(readExtent(blocks[at].extent)) as Groups;
          const [start, end] = [done ? countUpTo(groups, done.key) : 0, countUpTo(groups, bound)];
          if (end > start) parts.push(sliceGroups(groups, start, end));
          if (end === groups.keys.length) nextBlock[run] = at + 1;
        }
      });
      done = { key: bound };
      yield regroup(parts, byKey);
    }
  }

  /** Keys that cut the blocks into steps of about half a buffer. */
  private stepEnds(blocks: Block[]): unknown[] {
    blocks.sort((a, b) => compareKeys(a.lastKey, b.lastKey));
    const ends: unknown[] = [];
    let stepBytes = 0;
    let keyBytes = 0;
    blocks.forEach(({ lastKey, bytes, isOneKey }, index) => {
      stepBytes += bytes;
      if (isOneKey) keyBytes += bytes;
      const next = blocks[index + 1];
      if (next && compareKeys(next.lastKey, lastKey) === 0) return;
      if (keyBytes > this.budget.oneKey) throw keyTooLarge(lastKey, keyBytes, this.budget.oneKey);
      keyBytes = 0;
      if (next && stepBytes < this.budget.sortBuffer / 2) return;
      ends.push(lastKey);
      stepBytes = 0;
    });
    return ends;
  }
}
