import { loadModule } from '../closure/modules';
import type { LogicFactory, TaskLogic } from '../logic';
import type { TaskResult, TaskSuccess } from '../spec';
import { Collector } from './collector';
import { currentTask, setCurrentTask } from './current';
import { openOutput } from './output';
import type { TaskState } from './task-state';

/** What map and reduce tasks share: make the job's logic, do the work, and turn what it throws into a result. */
export async function runTask(state: TaskState, work: (logic: TaskLogic) => Promise<TaskSuccess>): Promise<TaskResult> {
  const { module, name, args, runsUserCode } = state.spec.program;
  const outerTask = currentTask();
  let logic: TaskLogic | undefined;
  try {
    if (runsUserCode) setCurrentTask(state);
    const factories = loadModule(module) as Record<string, LogicFactory<unknown>>;
    logic = await factories[name](args, state);
    return await work(logic);
  } catch (error) {
    return { error: state.failure(error) };
  } finally {
    if (runsUserCode) setCurrentTask(outerTask);
    logic?.dispose?.();
  }
}

/** Writes all that `produce` emits as the task's output, or nothing if it throws. */
export async function writeOutput(
  logic: TaskLogic,
  state: TaskState,
  produce: (into: Collector) => Promise<void>,
): Promise<TaskSuccess> {
  const output = await openOutput(state);
  try {
    const collector = new Collector(state.budget.outputBuffer, output.write);
    await produce(collector);
    await output.write(collector.take());
    logic.verify?.();
    return state.success(collector.records, await output.finish());
  } catch (error) {
    await output.abort();
    throw error;
  }
}
