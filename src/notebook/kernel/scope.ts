import { runInThisContext } from 'node:vm';

const EVALUATOR = "(function () { 'use strict'; return eval(arguments[0]); })";

type Evaluator = (code: string) => unknown;

/**
 * The variables of a notebook. They are real variables, so every function sees their current values at full speed,
 * and they are not globals, so declaring `process` or `URL` harms nothing. Each new name opens a scope inside the last.
 */
export class Scope {
  private readonly declared = new Set<string>();
  /** For each name that cannot be used yet, a generator that is paused just before its `let`. */
  private readonly uninitialised = new Map<string, Generator>();
  private evaluator: Evaluator = runInThisContext(EVALUATOR);

  constructor(initial: Record<string, unknown>) {
    const names = Object.keys(initial);
    const enter = this.evaluate(`(({ ${names} }) => ${EVALUATOR})`) as (values: object) => Evaluator;
    this.evaluator = enter(initial);
    for (const name of names) this.declared.add(name);
  }

  /** As in a script, using a new name is an error until `initialise` is called for it. */
  declare(names: readonly string[]): void {
    for (const name of names.filter((each) => !this.declared.has(each))) {
      const paused = this.evaluate(`(function* () { yield ${EVALUATOR}; let ${name}; })()`) as Generator<Evaluator>;
      this.evaluator = paused.next().value;
      this.declared.add(name);
      this.uninitialised.set(name, paused);
    }
  }

  initialise(names: readonly string[]): void {
    for (const name of names) {
      this.uninitialised.get(name)?.next();
      this.uninitialised.delete(name);
    }
  }

  evaluate(code: string): unknown {
    return this.evaluator.call(undefined, code);
  }
}
