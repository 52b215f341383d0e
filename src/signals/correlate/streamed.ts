import type { Cell } from '../../frame/column';
import { concatKeys } from '../../frame/concat';
import { arrangeByGroup, groupRows } from '../../frame/group';
import { itemAt } from '../../frame/items';
import { sortOrder } from '../../frame/order';
import type { JobOptions } from '../../mapreduce/job-options';
import type { PlannedInput } from '../../mapreduce/planned-input';
import { collectJob } from '../../mapreduce/submit';
import { discard } from '../discard';
import { Accumulator, type Axis, hasState } from '../moments/accumulator';
import type { Summary } from '../moments/summary';
import { type MomentsArgs, momentsProgram } from '../moments/task';
import { type TaskMoments, unpack } from '../moments/task-moments';
import { MIN_PAIRS } from '../pearson';
import { type Profile, profileOf } from '../significance/profile';
import { addHitsOf, addSignificance, EVERY_PAIR, HitList, type Hits } from './hits';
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

/** `null` when a task ran out of room. */
async function readMoments(input: PlannedInput, args: MomentsArgs, options: JobOptions): Promise<Pass | null> {
  const program = momentsProgram(args);
  const { batches, summary } = await collectJob({ name: 'findCorrelations', sources: [input], program, options });
  const tasks = batches.map((batch) => unpack(batch.values));
  return tasks.every((task) => task !== null) ? { tasks, notes: summary.notes } : null;
}

/** In key order, each with its parts in input order. */
function* groupsIn(tasks: readonly TaskMoments[]): Generator<{ key: Cell; parts: Part[] }> {
  const keys = concatKeys(tasks.map((task) => task.keys));
  const { ids, firstRows } = groupRows(keys);
  const { rows, offsets } = arrangeByGroup(ids, firstRows.length);
  const taskOf = new Int32Array(keys.length);
  const starts = [0];
  for (const [number, task] of tasks.entries()) {
    starts.push(starts[number] + task.keys.length);
    taskOf.fill(number, starts[number], starts[number + 1]);
  }
  for (const group of sortOrder(keys.take(firstRows))) {
    const parts: Part[] = [];
    for (let at = offsets[group]; at < offsets[group + 1]; at++)
      parts.push({ task: tasks[taskOf[rows[at]]], index: rows[at] - starts[taskOf[rows[at]]] });
    yield { key: itemAt(keys, firstRows[group]), parts };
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

function positionsOf(pending: readonly { parts: readonly Part[] }[], accumulator: Accumulator): (number[] | null)[] {
  const positions: number[][] = [];
  for (const { parts } of pending) {
    let position = 0;
    for (const { task, index } of parts) {
      positions[task.task] ??= [];
      positions[task.task][index] = position;
      position += accumulator.rowsOf(task, index);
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
  const accumulator = new Accumulator(args.shape, 'none');
  const whole = accumulator.newGroup();
  function merged(parts: readonly Part[], axis: Axis): Summary {
    accumulator.restart(whole, axis);
    for (const { task, index } of parts) accumulator.merge(whole, task, index);
    return accumulator.summary(whole);
  }

  const isTimed = args.roles.time.length > 0;
  /** `null` when it has to be along the rows, and a task has made its part without knowing where they stand. */
  function sketched(parts: readonly Part[]): Summary | null {
    const alongTime = isTimed ? merged(parts, 'time') : null;
    if (alongTime && !alongTime.hasTooFewTimes) return alongTime;
    const isMisplaced = parts.slice(isTimed ? 0 : 1).some(({ task, index }) => hasState(task, index));
    return isMisplaced ? null : merged(parts, 'rows');
  }

  const signals = [...args.roles.signals.keys()];
  const found = new HitList();
  const groups: GroupOutcome[] = [];
  const pending: { hits: Hits; parts: readonly Part[] }[] = [];
  for (const { key, parts } of groupsIn(pass.tasks)) {
    const moments = merged(parts, 'none');
    const { tests, unmatched } = addHitsOf(moments, threshold, found);
    const flat = signals.filter((signal) => moments.count(signal) >= MIN_PAIRS && moments.isFlat(signal));
    const hits = found.take();
    groups.push({ hits: hits.length > 0 ? [hits] : [], tests, unmatched, group: key, flat });
    if (hits.length === 0 || threshold === EVERY_PAIR) continue;
    const summary = sketched(parts);
    if (summary) judge(hits, summary);
    else pending.push({ hits, parts });
  }

  if (pending.length > 0) {
    const again = await readMoments(input, { ...args, positions: positionsOf(pending, accumulator) }, options);
    if (!again) return null;
    const tasks = new Map(again.tasks.map((task) => [task.task, task]));
    const redone = ({ task, index }: Part): Part => ({ task: tasks.get(task.task) as TaskMoments, index });
    for (const { hits, parts } of pending) judge(hits, merged(parts.map(redone), 'rows'));
  }
  accumulator.release();
  discard(pass.tasks.map(({ doubles }) => doubles));
  return { groups, notes: pass.notes, extremes: pass.tasks.map(({ extremes }) => extremes) };
}
