import { FRAMEWORK } from '../counters';
import type { Groups, Runs, TaskLogic } from '../logic';
import { byKey, regroup, runsBytes } from '../shuffle/groups';
import { SortedRuns } from '../shuffle/sorted-runs';
import type { JobSpec, TaskHost, TaskResult } from '../spec';
import { decodeRuns } from '../wire';
import { applyToGroups, combineRuns, hasCombiner, keyedRuns } from './apply-to-groups';
import { runTask, writeOutput } from './run-task';
import { TaskState } from './task-state';

type Segments = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Complete groups in key order: sorted in memory if they fit, and otherwise through `spilled`. */
async function sortInput(
  logic: TaskLogic,
  segments: Segments,
  spilled: SortedRuns,
  state: TaskState,
): Promise<Iterable<Groups>> {
  let buffer: Runs[] = [];
  let bytes = 0;
  const spill = async (): Promise<void> => {
    const runs = hasCombiner(logic) ? keyedRuns(await combineRuns(logic, buffer, state), 'the combiner') : buffer;
    buffer = [];
    bytes = 0;
    if (runs.length === 0) return;
    const groups = regroup(runs, byKey);
    spilled.add(groups);
    state.count(FRAMEWORK, 'Spilled Records', groups.values.length);
    state.spills++;
  };
  for await (const segment of segments) {
    const runs = decodeRuns(segment);
    if (runs.keys.length > 0) buffer.push(runs);
    else logic.expectLayout?.(runs.values);
    bytes += runsBytes(runs);
    state.count(FRAMEWORK, 'Reduce shuffle bytes', segment.length);
    state.advance(segment.length);
    if (bytes > state.budget.sortBuffer) await spill();
  }
  if (spilled.isEmpty) return buffer.length > 0 ? [regroup(buffer, byKey)] : [];
  await spill();
  return spilled.merged();
}

/** Groups and sorts one partition's segments of map output, reduces each key, and writes the result. */
export function runReduceTask(
  spec: JobSpec,
  partition: number,
  segments: Segments,
  host: TaskHost,
): Promise<TaskResult> {
  const state = new TaskState(spec, partition, 'reduce', host);
  return runTask(state, (logic) =>
    writeOutput(logic, state, async (output) => {
      const spilled = new SortedRuns(host.scratchFolder, state.budget);
      try {
        for (const groups of await sortInput(logic, segments, spilled, state)) {
          state.count(FRAMEWORK, 'Reduce input groups', groups.keys.length);
          state.count(FRAMEWORK, 'Reduce input records', groups.values.length);
          await applyToGroups('reduce', logic, groups, output, state);
          state.advance(0);
        }
      } finally {
        spilled.remove();
      }
      await output.emit(logic.finishReduce?.());
      state.count(FRAMEWORK, 'Reduce output records', output.records);
    }),
  );
}
