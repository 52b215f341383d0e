import { valueAt } from './column-data';
import type { Frame, Row } from './frame';

const ROWS_AT_ONCE = 16;

export interface RowCursor {
  moveTo(index: number): Row;
}

/** One object that shows any row, so that a pass over a frame allocates nothing and parses only what it reads. */
export function rowCursor(frame: Frame): RowCursor {
  let current = 0;
  const row: Row = {};
  frame.columns.forEach((name, index) => {
    const column = frame.vectors[index];
    let numbers: Float64Array | undefined;
    const getNumber = (): number | null => {
      numbers ??= column.numbers();
      return Number.isNaN(numbers[current]) ? null : numbers[current];
    };
    const get = column.type === 'number' ? getNumber : (): unknown => valueAt(column.data, current);
    Object.defineProperty(row, name, { enumerable: true, get });
  });
  return {
    moveTo(index: number): Row {
      current = index;
      return row;
    },
  };
}

export function rowObjects(frame: Frame): Row[] {
  // Copying a template gives every row one shape, and makes a column named `__proto__` an own property.
  const template: Row = Object.fromEntries(frame.columns.map((name) => [name, null]));
  const rows: Row[] = new Array(frame.numRows);
  // A few rows at a time, so that they stay in the cache until all their columns are in.
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const end = Math.min(rows.length, start + ROWS_AT_ONCE);
    for (let row = start; row < end; row++) rows[row] = { ...template };
    frame.columns.forEach((name, index) => {
      const data = frame.vectors[index].data;
      for (let row = start; row < end; row++) rows[row][name] = valueAt(data, row);
    });
  }
  return rows;
}
