// Methods of a column that depend on the order of its rows.
import { checkInteger } from '../../common/options';
import { Column } from '../column';
import { NO_ROW } from '../select-rows';

export function shift(column: Column, rows: number): Column {
  checkInteger('rows', rows, -Number.MAX_SAFE_INTEGER);
  const { length } = column;
  return column.take(
    new Int32Array(length).map((_, row) => (row >= rows && row - rows < length ? row - rows : NO_ROW)),
  );
}

export function runningSum(column: Column): Column {
  const values = column.numbers().slice();
  for (let row = 0, sum = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row])) values[row] = sum += values[row];
  }
  return Column.ofNumbers(values);
}
