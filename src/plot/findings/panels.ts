import { bisectLeft } from 'd3-array';
import { formatCount } from '../../common/units';
import { formatNumber } from '../../frame/cell-text';
import type { Row } from '../../frame/frame';
import { type TimeScale, timeScale } from '../../frame/time-scale';
import type { Evidence } from '../../signals/evidence';
import type { Axis, Dots, Panel, Points, Range } from '../chart';
import { rowNumbers } from '../charts/lines';
import { colorAt } from '../style';
import { thinDots, thinLine } from '../thin';

/** Where the signals over time go, and where the view beside them goes. */
const LEFT: Range = [0, 0.58];
export const RIGHT: Range = [0.73, 1];
export const FINDING_HEIGHT = 240;
const POINTS = { inView: 700, outOfView: 300, dots: 1200 };

export interface Timeline {
  readonly time: Float64Array;
  readonly scale: TimeScale;
  readonly axis: Axis;
}

export interface Signal {
  readonly name: string;
  readonly values: Float64Array;
}

export function timelineOf({ time, a }: Evidence): Timeline {
  const values = (time ?? rowNumbers(a.length)).numbers();
  const clock = time?.type === 'time';
  return {
    time: values,
    scale: timeScale(clock, values[0]),
    axis: { clock, title: clock ? undefined : time ? 'time' : 'row' },
  };
}

/** The rows from the first up to the second, as a range of time. */
export function viewOf({ time }: Timeline, from: number, to: number): Range | undefined {
  return from <= 0 && to >= time.length ? undefined : [time[Math.max(0, from)], time[Math.min(to, time.length) - 1]];
}

/** Detailed within `view`. The rest is there in outline, for whoever zooms out. */
export function lineInView(time: Float64Array, values: Float64Array, view: Range | undefined): Points {
  const [from, to] = view ? [bisectLeft(time, view[0]), bisectLeft(time, view[1]) + 1] : [0, time.length];
  const part = (start: number, end: number, most: number): Points =>
    thinLine(time.subarray(start, end), values.subarray(start, end), most);
  const parts = [
    part(0, from, POINTS.outOfView),
    part(from, to, POINTS.inView),
    part(to, time.length, POINTS.outOfView),
  ];
  return { x: parts.flatMap(({ x }) => x), y: parts.flatMap(({ y }) => y) };
}

/** Two signals over time, each on a scale of its own. */
export function overlayPanel({ time, axis }: Timeline, a: Signal, b: Signal, view: Range | undefined): Panel {
  return {
    across: LEFT,
    x: { ...axis, range: view },
    y: { color: colorAt(0) },
    rightY: { color: colorAt(1) },
    marks: [a, b].map(({ name, values }, index) => ({
      kind: 'line',
      name,
      color: colorAt(index),
      onRightAxis: index === 1,
      ...lineInView(time, values, view),
    })),
  };
}

export function dotsOf(x: Float64Array, y: Float64Array, color: string, name?: string): Dots {
  return { kind: 'dots', name, color, ...thinDots(x, y, name ? POINTS.dots / 2 : POINTS.dots) };
}

export function scatterPanel(a: string, b: string, marks: readonly Dots[]): Panel {
  return { across: RIGHT, x: { title: a }, y: { title: b }, marks };
}

/** `pump007: `, or nothing for rows that were pooled. */
export function groupPrefix({ group }: Row): string {
  if (group === null || group === undefined || group === '') return '';
  return `${typeof group === 'object' && !(group instanceof Date) ? Object.values(group).join(' · ') : group}: `;
}

export const rText = (r: number | null): string => r?.toFixed(2) ?? 'undefined';

/** Says plainly whether a finding stands out from chance. */
export function verdict({ significant, q }: Row): string | undefined {
  if (typeof significant !== 'boolean') return undefined;
  const level =
    typeof q === 'number' ? ` (q ${q < 1e-6 ? '< 1e-6' : `= ${formatNumber(Number(q.toPrecision(2)))}`})` : '';
  return (significant ? 'significant' : 'may be chance') + level;
}

export function viewNote({ time }: Timeline, view: Range | undefined): string | undefined {
  if (!view) return undefined;
  return `lines show ${formatCount(bisectLeft(time, view[1]) - bisectLeft(time, view[0]) + 1)} of ${formatCount(time.length)} steps`;
}
