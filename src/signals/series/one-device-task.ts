import { type Cell, Column } from '../../frame/column';
import { groupRows } from '../../frame/group';
import { type Items, itemAt } from '../../frame/items';
import { keyIdentity } from '../../frame/key-identity';
import { KeyVal } from '../../frame/keyval';
import type { Program, TaskContext, TaskLogic } from '../../job/logic';
import type { Roles } from '../roles/roles';
import { devicesOf, signalOf, timesOf } from '../roles/rows';

interface BlocksArgs {
  readonly roles: Roles;
  /** The paths of the files, where they tell signals apart. */
  readonly paths: readonly string[];
}

/**
 * Thousands of short columns travel far faster as one column of numbers, in blocks. A block is these two numbers,
 * then signal after signal, and then the times if there are any. One of no rows says that there is another device.
 */
export const BLOCK_HEADER = { rows: 0, file: 1, length: 2 };

export function blocksProgram(args: BlocksArgs): Program<BlocksArgs> {
  return { module: __filename, name: blocksLogic.name, args };
}

function isOnly(device: Cell, devices: Items): boolean {
  return groupRows(devices).firstRows.every((row) => keyIdentity(itemAt(devices, row)) === keyIdentity(device));
}

/** From the first chunk with another device on, it parses no signal. */
export function blocksLogic({ roles, paths }: BlocksArgs, context: TaskContext): TaskLogic {
  const fileNumbers = new Map<string | null, number>(paths.map((path, index) => [path, index]));
  let isAlone = true;
  return {
    keepsNoChunk: true,
    map(chunk: KeyVal): KeyVal | null {
      const frame = chunk.toFrame();
      const rows = frame.numRows;
      if (rows === 0) return null;
      isAlone &&= isOnly(roles.firstDevice, devicesOf(frame, roles, context.file));
      if (!isAlone) return KeyVal.of(null, Column.ofNumbers(new Float64Array(BLOCK_HEADER.length)));
      const time = timesOf(frame, roles);
      const columns = [...roles.signals.map((name) => signalOf(frame, name)), ...(time ? [time] : [])];
      const block = new Float64Array(BLOCK_HEADER.length + rows * columns.length);
      block[BLOCK_HEADER.rows] = rows;
      block[BLOCK_HEADER.file] = fileNumbers.get(context.file) ?? paths.length;
      for (const [index, column] of columns.entries()) block.set(column, BLOCK_HEADER.length + index * rows);
      return KeyVal.of(null, Column.ofNumbers(block));
    },
  };
}
