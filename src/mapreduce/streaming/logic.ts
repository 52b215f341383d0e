import { blockBatch } from '../../formats/line-blocks';
import type { Column } from '../../frame/column';
import type { Items } from '../../frame/items';
import type { KeyVal } from '../../frame/keyval';
import { FRAMEWORK } from '../../job/counters';
import type { Groups, Program, TaskContext, TaskLogic } from '../../job/logic';
import { byKey, regroup } from '../../job/shuffle/groups';
import { partitionOf, plainKey } from './key-fields';
import { Launcher } from './launcher';
import { countLines, linesOf, pairsOf, storedLines } from './lines';
import type { Pipe } from './pipe';
import type { Cut, StreamingArgs } from './spec';

type Batches = AsyncGenerator<KeyVal>;

/** A task whose map, combiner and reduce are other programs. */
class StreamingLogic implements TaskLogic {
  readonly combineGroups: ((groups: Groups) => Batches) | undefined;
  private readonly launcher: Launcher;
  /** The mapper or the reducer. */
  private pipe: Pipe | undefined;
  private pipeRange: TaskContext['range'] | undefined;

  constructor(
    private readonly args: StreamingArgs,
    private readonly context: TaskContext,
  ) {
    this.launcher = new Launcher(args, context);
    const { combiner } = args;
    if (combiner) this.combineGroups = (groups) => this.runCombiner(combiner, groups);
  }

  async *map(chunk: KeyVal): Batches {
    const block: string = chunk.values[0];
    this.countAsLines('Map input records', block);
    if (!this.args.mapper) return yield this.mapOutput(block);
    // Small files share a task, but each gets its own mapper, whose environment names it.
    if (this.pipe && this.pipeRange !== this.context.range) yield* this.finishMap();
    this.pipeRange = this.context.range;
    this.pipe ??= this.launcher.start('mapper', this.args.mapper);
    for await (const output of this.pipe.feed(block)) yield this.mapOutput(output);
  }

  async *finishMap(): Batches {
    if (!this.args.mapper) return;
    // A mapper runs on an empty split too, and may have something to say.
    const pipe = this.pipe ?? this.launcher.start('mapper', this.args.mapper);
    this.pipe = undefined;
    for await (const output of pipe.finish()) yield this.mapOutput(output);
  }

  partition(keys: Items, reducers: number): Int32Array {
    const reducerOf = (key: string): number => partitionOf(plainKey(key), this.args.partitionBy, reducers);
    return reducers === 1 ? new Int32Array(keys.length) : Int32Array.from((keys as Column).toArray(), reducerOf);
  }

  async *reduceGroups(groups: Groups): Batches {
    const { reducer, reduceCut, reduceInputSeparator, outputSeparator, sortBy } = this.args;
    if (!reducer) {
      for (const block of linesOf(groups, outputSeparator, sortBy)) yield this.stored('Reduce output records', block);
      return;
    }
    this.pipe ??= this.launcher.start('reducer', reducer);
    for (const block of linesOf(groups, reduceInputSeparator, sortBy)) {
      for await (const output of this.pipe.feed(block)) yield this.stored('Reduce output records', output, reduceCut);
    }
  }

  async *finishReduce(): Batches {
    for await (const output of this.pipe?.finish() ?? []) {
      yield this.stored('Reduce output records', output, this.args.reduceCut);
    }
  }

  dispose(): void {
    this.launcher.stopAll();
  }

  private async *runCombiner(combiner: readonly string[], groups: Groups): Batches {
    const { reduceCut, reduceInputSeparator, sortBy } = this.args;
    const pipe = this.launcher.start('combiner', combiner);
    // The engine only groups keys for a combiner, and a program written for Hadoop may count on their order.
    for (const block of linesOf(regroup([groups], byKey), reduceInputSeparator, sortBy)) {
      for await (const output of pipe.feed(block)) yield pairsOf(output, reduceCut, sortBy);
    }
    for await (const output of pipe.finish()) yield pairsOf(output, reduceCut, sortBy);
  }

  private mapOutput(block: string): KeyVal {
    const { reducers, mapCut, sortBy } = this.args;
    return reducers > 0 ? pairsOf(block, mapCut, sortBy) : this.stored('Map output records', block, mapCut);
  }

  private stored(counter: string, block: string, cut?: Cut): KeyVal {
    this.countAsLines(counter, block);
    return blockBatch(cut ? storedLines(block, cut, this.args.outputSeparator) : block);
  }

  /** The engine counts a block as one record. */
  private countAsLines(counter: string, block: string): void {
    this.context.count(FRAMEWORK, counter, countLines(block) - 1);
  }
}

export function streamingLogic(args: StreamingArgs, context: TaskContext): TaskLogic {
  return new StreamingLogic(args, context);
}

export function streamingProgram(args: StreamingArgs): Program<StreamingArgs> {
  return { module: __filename, name: 'streamingLogic', args, runsUserCode: true };
}
