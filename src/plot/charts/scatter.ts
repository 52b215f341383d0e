import { checkOptionNames } from '../../common/options';
import type { Frame } from '../../frame/frame';
import type { Chart, Dots } from '../chart';
import type { ScatterOptions } from '../options';
import { colorAt } from '../style';
import { type Thinned, thinDots } from '../thin';
import { withoutCodes } from './codes';
import { axisOf, groupsOf, joinNotes, measureOf, namesOf, numericNames, pointsEach, thinningNote } from './columns';

export function scatterChart(frame: Frame, options: ScatterOptions): Chart {
  checkOptionNames('plot.scatter', options, ['x', 'y', 'by', 'points', 'sentinels', 'title']);
  const by = namesOf(options.by);
  const x = options.x ?? numericNames(frame, [options.y, ...by])[0];
  const y = options.y ?? numericNames(frame, [x, ...by])[0];
  const { readings, note } = withoutCodes(frame, [x, y], options);
  const groups = groupsOf(frame, by);
  const most = pointsEach(options.points, groups.length);
  const marks = groups.map(({ name, valuesOf }, index): Dots & Thinned => ({
    kind: 'dots',
    name,
    color: colorAt(index),
    ...thinDots(valuesOf(measureOf(readings, x)), valuesOf(measureOf(readings, y)), most),
  }));
  return {
    title: options.title ?? `${y} against ${x}`,
    subtitle: joinNotes(thinningNote(marks, most, 'outliers'), note),
    width: 540,
    height: 360,
    panels: [{ x: axisOf(frame, x), y: axisOf(frame, y), marks }],
  };
}
