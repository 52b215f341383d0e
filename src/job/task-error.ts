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

/** A task's error as the caller sees it: a `TsmrError` keeps its code, and any other is the `cause` of one. */
export function errorOfTask({ name, message, stack, code, place, file }: TaskError): TsmrError {
  const { locateStack, userFrames } = require('./closure/stack') as typeof import('./closure/stack');
  const frames = userFrames(locateStack(stack));
  const isOurs = code !== undefined;
  const needsPlace = !isOurs || (frames.length > 0 && !(file && message.includes(file)));
  const told = `${needsPlace ? `${place}: ` : ''}${isOurs ? '' : `${name}: `}${message}`;
  const cause = Object.assign(new Error(message), { name, stack: [`${name}: ${message}`, ...frames].join('\n') });
  const error = new TsmrError((code ?? 'TASK_FAILED') as ErrorCode, told, isOurs ? undefined : { cause });
  error.stack = frames.length > 0 || isOurs ? [`${error.name}: ${told}`, ...frames].join('\n') : `${told}\n${stack}`;
  return error;
}
