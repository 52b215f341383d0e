import { TsmrError } from '../../common/errors';
import { itemAt } from '../../frame/items';
import type { KeyVal } from '../../frame/keyval';
import { FRAMEWORK } from '../counters';
import type { Groups, Runs, TaskLogic } from '../logic';
import { byFirstAppearance, regroup, toRuns } from '../shuffle/groups';
import { Collector } from './collector';
import type { TaskState } from './task-state';

/** Calls the logic's combiner or reduce on the groups: on all at once if it can take that, or else key by key. */
export async function applyToGroups(
  stage: 'combine' | 'reduce',
  logic: TaskLogic,
  groups: Groups,
  into: Collector,
  state: TaskState,
): Promise<void> {
  const stageBefore = state.stage;
  state.stage = stage;
  const forAll = stage === 'combine' ? logic.combineGroups : logic.reduceGroups;
  const forOne = logic[stage];
  if (forAll) {
    await into.emit(forAll.call(logic, groups));
  } else if (forOne) {
    const { keys, offsets, values } = groups;
    for (let group = 0; group < keys.length; group++) {
      state.key = itemAt(keys, group);
      into.nullIsKey = state.key === null;
      const pending = into.emit(forOne.call(logic, state.key, values.slice(offsets[group], offsets[group + 1])));
      if (pending) await pending;
    }
    state.key = undefined;
    into.nullIsKey = false;
  }
  state.stage = stageBefore;
}

export function hasCombiner(logic: TaskLogic): boolean {
  return Boolean(logic.combine ?? logic.combineGroups);
}

/** What `emitter` emitted, as the input of a shuffle. */
export function keyedRuns(batches: readonly KeyVal[], emitter: string): Runs[] {
  return batches
    .filter((batch) => batch.length > 0)
    .map(({ keyItems, valueItems }) => {
      if (keyItems) return toRuns(keyItems, valueItems);
      throw new TsmrError(
        'BAD_ARGUMENT',
        `A reduce needs keys, but ${emitter} emitted values without. Return keyval(keys, values). To reduce all ` +
          "values together give them one key, such as keyval('all', values); the missing key is keyval([null], values).",
      );
    });
}

/** The combiner's output for these runs. */
export async function combineRuns(logic: TaskLogic, runs: Runs[], state: TaskState): Promise<KeyVal[]> {
  if (runs.length === 0) return [];
  const groups = regroup(runs, byFirstAppearance);
  const combined = new Collector(Infinity, async () => undefined);
  await applyToGroups('combine', logic, groups, combined, state);
  state.count(FRAMEWORK, 'Combine input records', groups.values.length);
  state.count(FRAMEWORK, 'Combine output records', combined.records);
  return combined.take();
}
