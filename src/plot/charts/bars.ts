import { checkOptionNames } from '../../common/options';
import { formatCount } from '../../common/units';
import { cellText } from '../../frame/cell-text';
import type { Frame } from '../../frame/frame';
import type { Chart } from '../chart';
import type { BarOptions } from '../options';
import { colorAt } from '../style';
import { isDrawable } from '../thin';
import { axisOf, joinNotes, measureOf, namesOf, numericNames } from './columns';

const MOST_BARS = 60;
const BAR_PITCH = 24;

/** Whether the frame is a short list of names with one number each, as a count by group is. */
export function isTally({ vectors, numRows }: Frame): boolean {
  const [names, values] = vectors;
  const isNumberByName = vectors.length === 2 && names.type === 'text' && values.type === 'number';
  return isNumberByName && numRows <= MOST_BARS && names.unique().length === numRows;
}

export function barChart(frame: Frame, options: BarOptions): Chart {
  checkOptionNames('plot.bar', options, ['x', 'y', 'title']);
  const keys =
    options.x === undefined ? frame.columns.filter((name) => name !== options.y).slice(0, 1) : namesOf(options.x);
  const name = options.y ?? numericNames(frame, keys)[0];
  const shown = frame.slice(0, MOST_BARS);
  const { vectors } = shown.select(keys);
  const values = Array.from(measureOf(shown, name).numbers());
  const categories = values.map((_, row) => vectors.map((column) => cellText(column, row)).join(' · '));
  const y = values.flatMap((value, row) => (isDrawable(value) ? row : []));
  const x = y.map((row) => values[row]);
  return {
    title: options.title ?? `${name} by ${keys.join(', ')}`,
    subtitle: joinNotes(
      frame.numRows > MOST_BARS && `The first ${MOST_BARS} of ${formatCount(frame.numRows)} rows`,
      y.length < values.length && `${values.length - y.length} missing or infinite`,
    ),
    height: Math.max(80, BAR_PITCH * values.length),
    panels: [
      {
        x: axisOf(frame, name),
        y: { categories },
        marks: [{ kind: 'bars', horizontal: true, width: 0.75, color: colorAt(0), x, y }],
      },
    ],
  };
}
