import { type Cell, Column } from '../../frame/column';
import { arrangeByGroup, groupRows } from '../../frame/group';
import { sortOrder } from '../../frame/order';
import type { JobOptions } from '../../mapreduce/job-options';
import type { PlannedInput } from '../../mapreduce/planned-input';
import { collectJob } from '../../mapreduce/submit';
import { discard } from '../discard';
import { Accumulator, type GroupParts, savedGroup } from '../moments/accumulator';
import { rowsIn, type Summary } from '../moments/summary';
import { type MomentsArgs, momentsProgram } from '../moments/task';
import { type TaskMoments, unpack } from '../moments/task-moments';
import { MIN_PAIRS } from '../pearson';
import { type Profile, profileOf } from '../significance/profile';
import { addHitsOf, addSignificance, HitList, type Hits } from './hits';
import type { GroupOutcome, Outcome } from './outcome';

/** One task's share of a group: the group with this index in it. */
interface Part {
  readonly task: TaskMoments;
  readonly index: number;
}

interface Pass {
  readonly tasks: readonly TaskMoments[];
  readonly notes: readonly string[];
}

function savedPart({ task, index }: Part): GroupParts {
  return savedGroup(task.saved, task.bounds, index);
}

/** `null` when a task ran out of room. */
async function readMoments(input: PlannedInput, args: MomentsArgs, options: JobOptions): Promise<Pass | null> {
  const program = momentsProgram(args);
  const { batches, summary } = await collectJob({ name: 'findCorrelations', sources: [input], program, options });
  const tasks = batches.map((batch) => unpack(batch.values));
  return tasks.every((task) => task !== null) ? { tasks, notes: summary.notes } : null;
}

/** In key order, each with its parts in input order. */
function* groupsIn(tasks: readonly TaskMoments[]): Generator<{ key: Cell; parts: Part[] }> {
  const all = tasks.flatMap((task) => task.keys.map((_, index) => ({ task, index })));
  const keys = Column.from(tasks.flatMap((task) => task.keys));
  const { ids, firstRows } = groupRows(keys);
  const { rows, offsets } = arrangeByGroup(ids, firstRows.length);
  for (const group of sortOrder(keys.take(firstRows))) {
    const parts = Array.from(rows.subarray(offsets[group], offsets[group + 1]), (row) => all[row]);
    yield { key: keys.get(firstRows[group]), parts };
  }
}

function judge(hits: Hits, summary: Summary): void {
  const profiles: Profile[] = [];
  function profile(signal: number): Profile {
    profiles[signal] ??= profileOf(summary.sketch(signal));
    return profiles[signal];
  }
  addSignificance(hits, profile, 'pearson');
}

function positionsOf(pending: readonly { parts: readonly Part[] }[]): (number[] | null)[] {
  const positions: number[][] = [];
  for (const { parts } of pending) {
    let position = 0;
    for (const part of parts) {
      positions[part.task.task] ??= [];
      positions[part.task.task][part.index] = position;
      position += rowsIn(savedPart(part)[0]);
    }
  }
  return positions;
}

/**
 * Pearson's r and its significance in one pass, in memory that does not grow with the rows. Gives `null` when the
 * groups are too many for that.
 */
export async function streamed(
  input: PlannedInput,
  args: MomentsArgs,
  threshold: number,
  options: JobOptions,
): Promise<Outcome | null> {
  const pass = await readMoments(input, args, options);
  if (!pass) return null;
  const accumulator = new Accumulator(args.shape, 'rows');
  const merged = accumulator.newGroup();
  function merge(parts: readonly Part[], half: 'moments' | 'sketch'): void {
    if (half === 'moments') accumulator.clear(merged);
    for (const part of parts) accumulator.merge(merged, savedPart(part), half);
  }

  const signals = [...args.roles.signals.keys()];
  const isTimed = args.roles.time.length > 0;
  const found = new HitList();
  const groups: GroupOutcome[] = [];
  const pending: { hits: Hits; parts: readonly Part[] }[] = [];
  for (const { key, parts } of groupsIn(pass.tasks)) {
    merge(parts, 'moments');
    const moments = accumulator.summary(merged);
    const { tests, unmatched } = addHitsOf(moments, threshold, found);
    const hits = found.take();
    const flat = signals.filter((signal) => moments.count(signal) >= MIN_PAIRS && moments.isFlat(signal));
    groups.push({ hits: [hits], tests, unmatched, group: key, flat });
    if (hits.length === 0) continue;
    merge(parts, 'sketch');
    const summary = accumulator.summary(merged);
    if (isTimed ? summary.hasTooFewTimes : parts.length > 1) pending.push({ hits, parts });
    else judge(hits, summary);
  }

  // Without times, a task could not know where its rows stand in their group. The first pass has counted them.
  if (pending.length > 0) {
    const again = await readMoments(input, { ...args, positions: positionsOf(pending) }, options);
    if (!again) return null;
    const tasks = new Map(again.tasks.map((task) => [task.task, task]));
    for (const { hits, parts } of pending) {
      merge(parts, 'moments');
      merge(
        parts.map(({ task, index }) => ({ task: tasks.get(task.task) as TaskMoments, index })),
        'sketch',
      );
      judge(hits, accumulator.summary(merged));
    }
  }
  accumulator.release();
  discard(pass.tasks.map(({ saved }) => saved));
  return { groups, notes: pass.notes, extremes: pass.tasks.map(({ extremes }) => extremes) };
}
