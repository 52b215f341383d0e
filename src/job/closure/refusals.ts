import { TsmrError } from '../../common/errors';
import type { Syntax } from './syntax';

/** The way from a function of the job to a value, for messages. */
export interface Trail {
  /** The variable, or the name of the job's function. */
  readonly variable: string;
  /** The members that lead on from it, such as `.socket`. */
  readonly members: string;
  /** The function that uses the variable; `null` for the job's own functions. */
  readonly user: Trail | null;
}

const LONGEST_MEMBERS = 80;

export function follow(trail: Trail, member: string): Trail {
  return trail.members.length > LONGEST_MEMBERS ? trail : { ...trail, members: trail.members + member };
}

function named({ variable, members, user }: Trail): string {
  return `\`${variable}${members}\`${user ? ` (used by \`${user.variable}${user.members}\`)` : ''}`;
}

const CHANGE_IS_LOST =
  'Each worker has its own copy, so the change would be lost and the result would depend on how the input is split. ' +
  'Return what you want to keep with keyval(), count with incrementCounter(), or declare the variable inside the ' +
  'function.';

export function assignment(trail: Trail, variable: string): TsmrError {
  return new TsmrError(
    'CANNOT_SHIP',
    `${named(trail)} assigns to \`${variable}\`, which is declared outside it. ${CHANGE_IS_LOST}`,
  );
}

export function declaredLate(trail: Trail, variable: string): TsmrError {
  return new TsmrError(
    'CANNOT_SHIP',
    `${named(trail)} uses \`${variable}\`, which has no value yet. Variables travel as they are when the job is called, ` +
      `so declare \`${variable}\` before that call.`,
  );
}

export function mutation(variable: string): TsmrError {
  return new TsmrError(
    'CANNOT_SHIP',
    `A task changed \`${variable}\`, which is declared outside the job's functions. ${CHANGE_IS_LOST}`,
  );
}

export function cannotTravel(trail: Trail, what: string, wayOut?: string): TsmrError {
  const advice = wayOut ?? 'Create it inside the function, or copy the data you need into a variable of its own.';
  return new TsmrError('CANNOT_SHIP', `${named(trail)} cannot be sent to the workers: it is ${what}. ${advice}`);
}

const OBSTACLES: Record<NonNullable<Syntax['obstacle']>, [what: string, wayOut: string]> = {
  this: [
    'an arrow function that uses the `this` of the code around it',
    'Copy what it needs into a variable first, as in `const { limit } = this`.',
  ],
  super: ['a method that uses `super`', 'Use a plain function, or call the method on an instance of its class.'],
  arguments: ['a function that uses the `arguments` of the code around it', 'Use named parameters.'],
  eval: ['a function that uses `eval`', 'Write the code out, so that the variables it uses can be seen.'],
  'import.meta': [
    'a function that uses `import.meta`',
    'Copy what it needs into a variable first, as in `const { url } = import.meta`.',
  ],
  'static #field': ['a class with a static #private field', 'Make that a constant beside the class.'],
  'computed field': ['a class with a computed field name', 'Set that field in the constructor.'],
};

export function obstructed(trail: Trail, obstacle: NonNullable<Syntax['obstacle']>): TsmrError {
  return cannotTravel(trail, ...OBSTACLES[obstacle]);
}
