import { type Cell, Column } from '../../frame/column';
import { groupRows } from '../../frame/group';
import { type Items, itemAt } from '../../frame/items';
import { keyIdentity } from '../../frame/key-identity';
import { KeyVal } from '../../frame/keyval';
import type { TaskContext, TaskLogic } from '../../job/logic';
import type { Roles } from '../roles/roles';
import { devicesOf, signalOf, timesOf } from '../roles/rows';

/** Some rows. Thousands of short columns travel far faster as one array. */
export interface Block {
  readonly rows: number;
  /** Signal after signal, and then the times if there are any. */
  readonly numbers: Float64Array;
}

export function isOnly(device: Cell, devices: Items): boolean {
  return groupRows(devices).firstRows.every((row) => keyIdentity(itemAt(devices, row)) === keyIdentity(device));
}

/** Emits blocks. From the first chunk with another device on, it parses no signal and emits blocks of no rows. */
export function blocksLogic({ roles }: { readonly roles: Roles }, context: TaskContext): TaskLogic {
  const emitted = (block: Block): KeyVal => KeyVal.of(null, Column.of({ type: 'any', values: [block] }));
  let isAlone = true;
  return {
    map(chunk: KeyVal): KeyVal | null {
      const frame = chunk.toFrame();
      const rows = frame.numRows;
      if (rows === 0) return null;
      isAlone &&= isOnly(roles.firstDevice, devicesOf(frame, roles, context.file));
      if (!isAlone) return emitted({ rows: 0, numbers: new Float64Array(0) });
      const time = timesOf(frame, roles);
      const numbers = new Float64Array(rows * (roles.signals.length + (time ? 1 : 0)));
      for (const [signal, name] of roles.signals.entries()) numbers.set(signalOf(frame, name), signal * rows);
      if (time) numbers.set(time, roles.signals.length * rows);
      return emitted({ rows, numbers });
    },
  };
}
