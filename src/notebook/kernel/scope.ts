import { runInThisContext } from 'node:vm';

const EVALUATOR = "(function () { 'use strict'; return eval(arguments[0]); })";

/**
 * The variables of a notebook. They are real variables, so every function sees their current values at full speed,
 * and they are not globals, so declaring `process` or `URL` harms nothing. New names open a scope inside the last.
 */
export class Scope {
  private readonly declared = new Set<string>();
  private evaluator: (code: string) => unknown = runInThisContext(EVALUATOR);

  constructor(initial: Record<string, unknown>) {
    const names = Object.keys(initial);
    this.declare(names);
    (this.evaluate(`(function () { ({ ${names} } = arguments[0]); })`) as (values: object) => void)(initial);
  }

  declare(names: readonly string[]): void {
    const added = names.filter((name) => !this.declared.has(name));
    if (added.length === 0) return;
    this.evaluator = this.evaluate(`let ${added}; ${EVALUATOR}`) as Scope['evaluator'];
    for (const name of added) this.declared.add(name);
  }

  evaluate(code: string): unknown {
    return this.evaluator.call(undefined, code);
  }
}
