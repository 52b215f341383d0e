import type { KeyVal } from '../frame/keyval';
import type { Program, TaskLogic } from '../job/logic';

export function identityLogic(): TaskLogic {
  return {};
}

/** Passes its input on as it is. */
export const IDENTITY: Program = { module: __filename, name: 'identityLogic', args: null };

export function countLogic(): TaskLogic {
  let records = 0;
  return {
    map(chunk: KeyVal): void {
      records += chunk.length;
    },
    finishMap: () => records,
  };
}

/** Emits the number of records in each task, and parses no column. */
export const COUNT_RECORDS: Program = { module: __filename, name: 'countLogic', args: null };
