import { runInThisContext } from 'node:vm';

// It has no variables, not even a parameter, so V8 adds no link for it to the chain that each look-up walks.
const EVALUATOR = '() => eval(ǂcode())';

type Evaluator = () => unknown;

/**
 * The variables of a notebook. They are real variables, so every function sees their current values,
 * and they are not globals, so declaring `process` or `URL` harms nothing. New names open scopes inside the last.
 */
export class Scope {
  private readonly declared = new Set<string>();
  /** For each name that cannot be used yet, a generator that is paused just before its `let`. */
  private readonly uninitialised = new Map<string, Generator>();
  private evaluator: Evaluator;
  private code = '';

  constructor(initial: Record<string, unknown>) {
    const names = Object.keys(initial);
    this.evaluator = runInThisContext(`'use strict'; (ǂcode, { ${names} }) => ${EVALUATOR}`)(() => this.code, initial);
    for (const name of names) this.declared.add(name);
  }

  /**
   * As in a script, using a new name that is `guarded` is an error until `initialise` is called for it. That takes a
   * scope for each, and a long chain of scopes is slow, so the others share one.
   */
  declare(names: readonly string[], guarded: ReadonlySet<string>): void {
    const added = names.filter((name) => !this.declared.has(name));
    for (const name of added) this.declared.add(name);
    for (const name of added.filter((each) => guarded.has(each))) {
      const paused = this.evaluate(`(function* () { yield ${EVALUATOR}; let ${name}; })()`) as Generator<Evaluator>;
      this.evaluator = paused.next().value;
      this.uninitialised.set(name, paused);
    }
    const plain = added.filter((name) => !guarded.has(name));
    if (plain.length > 0) this.evaluator = this.evaluate(`let ${plain}; ${EVALUATOR}`) as Evaluator;
  }

  initialise(names: readonly string[]): void {
    for (const name of names) {
      this.uninitialised.get(name)?.next();
      this.uninitialised.delete(name);
    }
  }

  evaluate(code: string): unknown {
    this.code = code;
    return this.evaluator();
  }
}
