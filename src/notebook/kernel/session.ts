import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import * as api from '../../index';
import { cancelAllJobs } from '../../mapreduce/cancel';
import { cellModules } from './cell-modules';
import { type CellRuntime, compileCell } from './compile-cell';
import { Interrupted, interruptibly } from './interrupts';
import { Scope } from './scope';
import { cellName, TypeProblems } from './traceback';
import { type Checked, TypeChecker } from './type-checker';

type Steps = AsyncGenerator<unknown, unknown, unknown>;

/** A cell that awaits only settled promises would never let an interrupt in, so it has to pause this often. */
const TURN_MS = 20;

/** The state of one notebook: its variables, their types and the text of its cells. */
export class Session {
  readonly folder: string = process.cwd();
  readonly checker: TypeChecker = new TypeChecker(Object.keys(api));
  /** By execution count. */
  readonly cells = new Map<number, string>();
  private readonly modules = cellModules(this.folder);
  private readonly scope: Scope;
  private abandon: (() => void) | null = null;

  constructor(display: (...values: unknown[]) => void) {
    this.scope = new Scope({ ...api, display, require: this.modules.require });
    process.setSourceMapsEnabled(true);
  }

  /** Resolves to the value of the cell's last expression. */
  async run(source: string, count: number): Promise<unknown> {
    // A silent request has the count of the cell before it.
    if (!this.cells.has(count)) this.cells.set(count, source);
    const checked = this.checker.check(source);
    if (checked.problems.length > 0) throw new TypeProblems(checked.problems, count);
    const { code, names, inFunctions } = compileCell(source, cellName(count));
    const runtime: CellRuntime = {
      import: this.modules.import,
      initialise: (bound, value) => {
        this.scope.initialise(bound);
        return value;
      },
      reached: 0,
    };
    this.scope.declare(names, inFunctions);
    try {
      const url = pathToFileURL(join(this.folder, `compiled-cell-${count}`));
      const start = this.scope.evaluate(`${code}\n//# sourceURL=${url}`) as (runtime: CellRuntime) => Steps;
      const value = await this.drive(start(runtime));
      checked.commit();
      return value;
    } catch (error) {
      if (error instanceof Interrupted) cancelAllJobs();
      this.commitPart(source.slice(0, runtime.reached), checked);
      throw error;
    }
  }

  interrupt(): void {
    this.abandon?.();
    cancelAllJobs();
  }

  /** Resumes the cell after each of its awaits, so that an interrupt can stop it there as well as in between. */
  private async drive(steps: Steps): Promise<unknown> {
    try {
      let step: IteratorResult<unknown> = { done: false, value: undefined };
      // An interrupt that came during the type check takes two turns to be heard.
      await this.unlessInterrupted(nextTurn().then(nextTurn));
      let turnStart = performance.now();
      while (!step.done) {
        if (performance.now() - turnStart > TURN_MS) {
          await this.unlessInterrupted(nextTurn());
          turnStart = performance.now();
        }
        const value: unknown = step.value;
        step = await this.unlessInterrupted(interruptibly(() => steps.next(value)));
      }
      return step.value;
    } catch (error) {
      // Runs the cell's `finally` blocks.
      if (error instanceof Interrupted) steps.return(undefined).catch(() => {});
      throw error;
    } finally {
      this.abandon = null;
    }
  }

  unlessInterrupted<Value>(pending: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.abandon = () => reject(new Interrupted());
      pending.then(resolve, reject);
    });
  }

  /** What a failed cell declared before it failed stays, with its type. */
  private commitPart(completed: string, whole: Checked): void {
    const part = this.checker.check(completed);
    (part.problems.length === 0 ? part : whole).commit();
  }
}
