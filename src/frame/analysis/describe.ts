import { Column } from '../column';
import { Frame } from '../frame';
import { quantilesOf } from './quantiles';
import { meanOf, totalsOf, varianceOf } from './statistics';

const OF_NUMBERS = ['count', 'missing', 'mean', 'std', 'min', '25%', '50%', '75%', 'max'];
const OF_OTHERS = ['count', 'missing', 'unique', 'top', 'freq'];

function describeNumbers(column: Column): unknown[] {
  const values = column.numbers();
  const totals = totalsOf(values);
  const { count, min, max } = totals;
  const quartiles = quantilesOf(values, [0.25, 0.5, 0.75], totals);
  return [count, values.length - count, meanOf(totals), Math.sqrt(varianceOf(values, totals)), min, ...quartiles, max];
}

function describeOther(column: Column): unknown[] {
  const present = column.dropNa();
  const counts = present.valueCounts();
  const { value = null, count = null } = counts.head(1).toObjects()[0] ?? {};
  return [present.length, column.length - present.length, counts.numRows, value, count];
}

export function describe(frame: Frame): Frame {
  const numeric = frame.columns.filter((name) => frame.col(name).type === 'number');
  const [names, labels, summarise] =
    numeric.length > 0 ? [numeric, OF_NUMBERS, describeNumbers] : [frame.columns, OF_OTHERS, describeOther];
  let label = 'statistic';
  while (names.includes(label)) label = `_${label}`;
  const summaries = names.map((name) => Column.from(summarise(frame.col(name))));
  return new Frame([label, ...names], [Column.from(labels), ...summaries], labels.length, frame.notes);
}
