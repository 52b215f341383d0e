// Methods of a column that depend on the order of its rows.
import { checkInteger } from '../../common/options';
import { Column } from '../column';
import { concatColumns } from '../concat';

export function shift(column: Column, rows: number): Column {
  checkInteger('rows', rows, -Number.MAX_SAFE_INTEGER);
  const { length } = column;
  const gap = Column.missing(column.type, Math.min(length, Math.abs(rows)));
  return concatColumns(rows < 0 ? [column.slice(gap.length), gap] : [gap, column.slice(0, length - gap.length)]);
}

export function runningSum(column: Column): Column {
  const values = column.numbers().slice();
  for (let row = 0, sum = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row])) values[row] = sum += values[row];
  }
  return Column.ofNumbers(values);
}
