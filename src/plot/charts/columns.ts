import { TsmrError } from '../../common/errors';
import { badOption, checkInteger } from '../../common/options';
import { formatCount } from '../../common/units';
import { cellText } from '../../frame/cell-text';
import type { Column } from '../../frame/column';
import { isPlainObject } from '../../frame/column-data';
import { Frame } from '../../frame/frame';
import { asColumn, type FrameSource } from '../../frame/frame-source';
import { arrangeByGroup, groupRows } from '../../frame/group';
import { KeyVal } from '../../frame/keyval';
import type { Axis } from '../chart';
import type { PlotData } from '../options';
import type { Thinned } from '../thin';

export const MOST_GROUPS = 1000;
const POINTS = { each: 1600, all: 6400, fewest: 100 };

export function frameOf(data: PlotData): Frame {
  if (data instanceof KeyVal) return data.toFrame();
  if (typeof data !== 'object' || data === null || data instanceof Promise) {
    throw badOption('data', data, 'data in memory, such as `await readFrame(path)`');
  }
  const values = Array.isArray(data) && isPlainObject(data[0]) ? null : asColumn(data);
  return Frame.from(values ? { value: values } : (data as FrameSource));
}

export const namesOf = (names: string | readonly string[] = []): string[] => [names].flat();

/** The numeric columns other than `taken`, of which there must be one. */
export function numericNames(frame: Frame, taken: readonly (string | undefined)[]): string[] {
  const names = frame.columns.filter((name) => frame.col(name).type === 'number' && !taken.includes(name));
  if (names.length > 0) return names;
  const columns = frame.columns.slice(0, 12).map((name) => `'${name}' (${frame.col(name).type})`);
  throw new TsmrError('BAD_ARGUMENT', `No numeric column is left to plot among ${columns.join(', ') || 'none'}.`);
}

/** A column that can go on an axis. */
export function measureOf(frame: Frame, name: string): Column {
  const column = frame.col(name);
  if (column.type !== 'text') return column;
  throw new TsmrError('BAD_ARGUMENT', `Column '${name}' holds text, so it cannot go on an axis. It can be \`by\`.`);
}

export const axisOf = (frame: Frame, name: string): Axis => ({
  title: name,
  clock: measureOf(frame, name).type === 'time',
});

export interface Group {
  /** Absent when the rows are not grouped. */
  readonly name?: string;
  /** This group's part of a column. */
  valuesOf(column: Column): Float64Array;
}

export function groupsOf(frame: Frame, by: readonly string[]): Group[] {
  if (by.length === 0) return [{ valuesOf: (column) => column.numbers() }];
  const keys = frame.select(by);
  const { ids, firstRows } = groupRows(keys);
  if (firstRows.length > MOST_GROUPS) {
    const message = `\`by\` makes ${formatCount(firstRows.length)} series, and a plot holds ${formatCount(MOST_GROUPS)}.`;
    throw new TsmrError('LIMIT', `${message} Filter the rows first.`);
  }
  const { rows, offsets } = arrangeByGroup(ids, firstRows.length);
  return Array.from(firstRows, (first, group) => ({
    name: keys.vectors.map((column) => cellText(column, first)).join(' · '),
    valuesOf: (column) => column.take(rows.subarray(offsets[group], offsets[group + 1])).numbers(),
  }));
}

/** How many points each series may keep. By default they share a budget, which keeps a saved notebook small. */
export function pointsEach(points: number | undefined, series: number): number {
  checkInteger('points', points, 8, 1e6);
  return points ?? Math.max(POINTS.fewest, Math.min(POINTS.each, Math.floor(POINTS.all / series)));
}

/** Tells the reader when not every point is drawn. */
export function thinningNote(series: readonly Thinned[], most: number, kept: string): string | undefined {
  const total = series.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return 'There are no values to draw';
  return series.some(({ count }) => count > most)
    ? `${formatCount(total)} points, thinned with ${kept} kept`
    : undefined;
}

export function joinNotes(...notes: (string | false | null | undefined)[]): string {
  return notes.filter(Boolean).join(' · ');
}
