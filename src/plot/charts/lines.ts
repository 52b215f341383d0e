import { checkChoice, checkOptionNames } from '../../common/options';
import { Column } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import type { Chart, Line, Panel } from '../chart';
import type { LineOptions } from '../options';
import { colorAt } from '../style';
import { type Thinned, thinLine } from '../thin';
import { withoutCodes } from './codes';
import { axisOf, groupsOf, joinNotes, measureOf, namesOf, numericNames, pointsEach, thinningNote } from './columns';
import { clockOf, counterOf, deviceColumnOf, rowCounters } from './log-columns';

const MOST_SIGNALS_BY_DEFAULT = 12;
const LONGEST_LIST_IN_A_TITLE = 60;
const PANEL = { alone: 320, stacked: 84, gap: 14 };

export function rowNumbers(length: number): Column {
  const rows = new Float64Array(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  return Column.ofNumbers(rows);
}

function stack(panels: readonly Panel[]): Pick<Chart, 'panels' | 'height'> {
  const height = Math.max(PANEL.alone, panels.length * (PANEL.stacked + PANEL.gap));
  const pitch = (height + PANEL.gap) / panels.length;
  const down = (index: number): [number, number] => [
    (index * pitch) / height,
    ((index + 1) * pitch - PANEL.gap) / height,
  ];
  return { height, panels: panels.map((panel, index) => ({ ...panel, down: down(index) })) };
}

export function lineChart(frame: Frame, options: LineOptions): Chart {
  checkOptionNames('plot.line', options, ['x', 'y', 'by', 'stacked', 'points', 'sentinels', 'title']);
  checkChoice('stacked', options.stacked, [true, false]);
  const named = namesOf(options.y);
  const time =
    options.x === undefined
      ? (clockOf(frame) ?? counterOf(frame, named, options.by))
      : { name: options.x, column: measureOf(frame, options.x) };
  const by = options.by === undefined && time ? deviceColumnOf(frame, [time.name, ...named]) : namesOf(options.by);
  const available = named.length > 0 ? named : numericNames(frame, [time?.name, ...by, ...rowCounters(frame)]);
  const signals = named.length > 0 ? named : available.slice(0, MOST_SIGNALS_BY_DEFAULT);
  const stacked = options.stacked ?? (named.length === 0 || by.length > 0);
  const { readings, note } = withoutCodes(frame, signals, options);
  const groups = groupsOf(frame, by);
  const most = pointsEach(options.points, signals.length * groups.length);

  const xColumn = time?.column ?? rowNumbers(frame.numRows);
  const times = groups.map((group) => group.valuesOf(xColumn));
  const lines = signals.map((signal, signalIndex) =>
    groups.map((group, index): Line & Thinned => ({
      kind: 'line',
      name: stacked ? group.name : joinNotes(group.name, signal),
      color: colorAt(stacked && by.length > 0 ? index : signalIndex * groups.length + index),
      ...thinLine(times[index], group.valuesOf(measureOf(readings, signal)), most),
    })),
  );

  const x = { title: time?.name ?? 'row', clock: xColumn.type === 'time' };
  const panels =
    stacked || signals.length === 1
      ? signals.map((signal, index) => ({ x, y: axisOf(frame, signal), marks: lines[index] }))
      : [{ x, y: {}, marks: lines.flat() }];
  const subject =
    signals.length > 1 && signals.join().length > LONGEST_LIST_IN_A_TITLE
      ? `${signals.length} signals`
      : signals.join(', ');
  const subtitle = joinNotes(
    available.length > signals.length &&
      `The first ${signals.length} of ${available.length} signals; name others with y`,
    thinningNote(lines.flat(), most, 'peaks'),
    note,
  );
  return {
    title: options.title ?? subject + (by.length > 0 ? ` by ${by.join(', ')}` : ''),
    subtitle,
    ...stack(panels),
  };
}
