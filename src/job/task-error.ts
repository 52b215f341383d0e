import { type ErrorCode, TsmrError } from '../common/errors';
import type { TaskError } from './spec';

/** Thrown by a backend for the earliest task that failed, in input order. */
export class TaskFailed extends Error {
  constructor(readonly failure: TaskError) {
    super(failure.message);
  }
}

export function cancelled(reason: unknown): TsmrError {
  return new TsmrError('CANCELLED', 'The job was cancelled.', { cause: reason });
}

/** The user's own frames: the engine's frames above and below them tell nothing. */
function userFrames(stack: string): string[] {
  const { locateStack } = require('./closure/stack') as typeof import('./closure/stack');
  const engine = __dirname.slice(0, -'job'.length);
  const frames = locateStack(stack)
    .split('\n')
    .filter((line) => /^\s+at /.test(line));
  return frames.filter((frame) => !frame.includes(engine) && !/\bnode:|piscina/.test(frame));
}

/** A task's error as the caller sees it: a `TsmrError` keeps its code, and any other is the `cause` of one. */
export function errorOfTask({ name, message, stack, code, place, file }: TaskError): TsmrError {
  const frames = userFrames(stack);
  const isOurs = code !== undefined;
  const needsPlace = !isOurs || (frames.length > 0 && !(file && message.includes(file)));
  const told = `${needsPlace ? `${place}: ` : ''}${isOurs ? '' : `${name}: `}${message}`;
  const cause = Object.assign(new Error(message), { name, stack: [`${name}: ${message}`, ...frames].join('\n') });
  const error = new TsmrError((code ?? 'TASK_FAILED') as ErrorCode, told, isOurs ? undefined : { cause });
  error.stack = frames.length > 0 || isOurs ? [`${error.name}: ${told}`, ...frames].join('\n') : `${told}\n${stack}`;
  return error;
}
