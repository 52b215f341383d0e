import { valueAt } from './column-data';
import type { Frame, Row } from './frame';

export interface RowCursor {
  moveTo(index: number): Row;
}

/** One object that shows any row, so that a pass over a frame allocates nothing and parses only what it reads. */
export function rowCursor(frame: Frame): RowCursor {
  let current = 0;
  const row: Row = {};
  frame.columns.forEach((name, index) => {
    const column = frame.vectors[index];
    Object.defineProperty(row, name, { enumerable: true, get: (): unknown => valueAt(column.data, current) });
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
  const rows: Row[] = Array.from({ length: frame.numRows }, () => ({ ...template }));
  frame.columns.forEach((name, index) => {
    const data = frame.vectors[index].data;
    for (let row = 0; row < rows.length; row++) rows[row][name] = valueAt(data, row);
  });
  return rows;
}
