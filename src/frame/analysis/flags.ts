// Choosing rows by a flag for each: 1, 0, or -1 for missing.
import { Column } from '../column';
import type { ColumnData } from '../column-data';
import type { Frame } from '../frame';
import { withValues } from '../select-rows';
import { rowNumbers } from '../sort-numbers';
import { flags as block, eachBlock, keptOf, kernels, type Storage } from './blocks';

type Flag = 0 | 1;

/** When no more than one row in this many is wanted, searching for each is quickest. */
const SPARSE = 64;

function countFlagged(flags: Int8Array, wanted: Flag): number {
  let total = 0;
  for (let start = 0; start < flags.length; start += block.length) {
    const part = flags.subarray(start, start + block.length);
    block.set(part);
    total += kernels.countFlagged(part.length, wanted);
  }
  return total;
}

function keepFlagged<Values extends Storage>(values: Values, flags: Int8Array, wanted: Flag, length: number): Values {
  return keptOf(values, length, (count, start) => {
    block.set(flags.subarray(start, start + count));
    return kernels.keepFlagged(count, values.BYTES_PER_ELEMENT, wanted);
  });
}

export function rowsFlagged(flags: Int8Array, wanted: Flag): Int32Array {
  const count = countFlagged(flags, wanted);
  if (count > flags.length / SPARSE) return keepFlagged(rowNumbers(flags.length), flags, wanted, count);
  const rows = new Int32Array(count);
  const bytes = Buffer.from(flags.buffer, flags.byteOffset, flags.length);
  for (let at = 0, row = -1; at < count; at++) rows[at] = row = bytes.indexOf(wanted, row + 1);
  return rows;
}

/** The rows of the frame that have the wanted flag. */
export function frameFlagged(frame: Frame, flags: Int8Array, wanted: Flag): Frame {
  const length = countFlagged(flags, wanted);
  if (length === frame.numRows) return frame;
  const keep = (data: ColumnData): ColumnData =>
    data.type === 'any'
      ? { type: 'any', values: data.values.filter((_, row) => flags[row] === wanted) }
      : withValues(data, keepFlagged(data.values, flags, wanted, length));
  return frame.withEachColumn(length, (column) => Column.lazy(column.type, length, () => keep(column.data)));
}

/** 1 for each row that is missing in any of the columns, or with `present` for each that has a value in any. */
export function flagGaps(columns: readonly Column[], present = false): Int8Array {
  const flags = new Int8Array(columns[0].length);
  for (const { data } of columns) {
    const values = data.type === 'any' ? Int8Array.from(data.values, (value) => -(value === null)) : data.values;
    eachBlock(values, (count, start) => {
      block.set(flags.subarray(start, start + count));
      kernels.flagGaps(count, values.BYTES_PER_ELEMENT, present);
      flags.set(block.subarray(0, count), start);
    });
  }
  return flags;
}

export function presentRows(column: Column): Int32Array {
  return rowsFlagged(flagGaps([column]), 0);
}
