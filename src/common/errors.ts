export type ErrorCode =
  | 'BAD_ARGUMENT'
  | 'BAD_DATA'
  | 'UNKNOWN_COLUMN'
  | 'NOT_FOUND'
  | 'ALREADY_EXISTS'
  | 'LIMIT'
  | 'STORAGE'
  | 'CANNOT_SHIP'
  | 'TASK_FAILED'
  | 'CLUSTER'
  | 'MISSING_DEPENDENCY'
  | 'CANCELLED';

/** A failure that the user can act on. The message says what went wrong, where, and the way out. */
export class TsmrError extends Error {
  override readonly name: string = 'TsmrError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}
