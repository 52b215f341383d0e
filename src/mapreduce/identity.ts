import type { Program, TaskLogic } from '../job/logic';

export function identityLogic(): TaskLogic {
  return {};
}

/** Passes its input on as it is. */
export const IDENTITY: Program = { module: __filename, name: 'identityLogic', args: null };
