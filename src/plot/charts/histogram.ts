import { tickStep } from 'd3-array';
import { checkInteger, checkOptionNames } from '../../common/options';
import { formatCount } from '../../common/units';
import type { Frame } from '../../frame/frame';
import type { Bars, Chart } from '../chart';
import type { HistogramOptions } from '../options';
import { colorAt } from '../style';
import { extentOf, isDrawable } from '../thin';
import { withoutCodes } from './codes';
import { axisOf, groupsOf, joinNotes, measureOf, namesOf, numericNames } from './columns';

const MOST_BINS_BY_DEFAULT = 60;
/** As a share of a bin, so that 0.3 falls in the bin from 0.3 although 0.3 / 0.1 is just under 3. */
const EDGE_SLACK = 1e-9;

export function histogramChart(frame: Frame, options: HistogramOptions): Chart {
  checkOptionNames('plot.histogram', options, ['x', 'by', 'bins', 'sentinels', 'title']);
  checkInteger('bins', options.bins, 1, 10_000);
  const by = namesOf(options.by);
  const name = options.x ?? numericNames(frame, by)[0];
  const { readings, note } = withoutCodes(frame, [name], options);
  const column = measureOf(readings, name);
  const { range, count } = extentOf(column.numbers());
  const bins = options.bins ?? Math.min(MOST_BINS_BY_DEFAULT, Math.ceil(3 * Math.cbrt(count)));
  const round = (range[1] > range[0] && tickStep(...range, bins)) || 1;
  // Whole numbers in narrower bins would leave every other bin empty.
  const width = round < 1 && options.bins === undefined && column.numbers().every((value) => !(value % 1)) ? 1 : round;
  const first = Math.floor(range[0] / width + EDGE_SLACK);
  const binOf = (value: number): number => Math.floor(value / width + EDGE_SLACK) - first;
  const x = Array.from({ length: count > 0 ? binOf(range[1]) + 1 : 0 }, (_, bin) => (first + bin + 0.5) * width);

  const marks = groupsOf(frame, by).map(({ name, valuesOf }, index): Bars => {
    const y = x.map(() => 0);
    for (const value of valuesOf(column)) if (isDrawable(value)) y[binOf(value)]++;
    return { kind: 'bars', name, color: colorAt(index), x, y, width };
  });
  const leftOut = column.length - count;
  return {
    title: options.title ?? `Distribution of ${name}`,
    subtitle: joinNotes(
      `${formatCount(count)} values`,
      leftOut > 0 && `${formatCount(leftOut)} missing or infinite`,
      note,
    ),
    height: 280,
    panels: [{ x: axisOf(frame, name), y: { title: 'count' }, marks }],
  };
}
