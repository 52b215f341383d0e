import { extent } from 'd3-array';
import { scaleLinear, scaleUtc } from 'd3-scale';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../common/units';
import { formatTime } from '../../frame/cell-text';
import type { Axis, Mark, Range } from '../chart';

export interface Tick {
  readonly at: number;
  /** A time that starts a new day has the date as its second line. */
  readonly lines: readonly string[];
}

export interface Scale {
  /** The pixel of a value. */
  at(value: number): number;
  readonly domain: Range;
  readonly ticks: readonly Tick[];
}

const PADDING = 0.05;
const CATEGORY_PITCH = 14;

function reach(mark: Mark, letter: 'x' | 'y'): readonly number[] {
  if (mark.kind === 'band' || mark.kind === 'matrix') return [];
  if (mark.kind !== 'bars') return mark[letter];
  const isLength = (letter === 'x') === Boolean(mark.horizontal);
  return isLength ? [0, ...mark[letter]] : mark[letter].flatMap((at) => [at - mark.width / 2, at + mark.width / 2]);
}

function domainOf(axis: Axis, marks: readonly Mark[], letter: 'x' | 'y'): Range {
  if (axis.range) return axis.range;
  const [least = 0, most = 0] = extent(marks.flatMap((mark) => reach(mark, letter)));
  if (least === most) return [least - (axis.clock ? SECOND_MS : 1), most + (axis.clock ? SECOND_MS : 1)];
  const padding =
    letter === 'y' || marks.some(({ kind }) => kind !== 'line' && kind !== 'band') ? PADDING * (most - least) : 0;
  return [least === 0 && marks[0].kind === 'bars' ? 0 : least - padding, most + padding];
}

function timeLabels(times: readonly number[]): string[][] {
  const texts = times.map((time) => formatTime(time).split(' '));
  if (times.every((time) => time % DAY_MS === 0)) return texts.map(([date]) => [date]);
  const wholeMinutes = times.every((time) => time % MINUTE_MS === 0);
  return texts.map(([date, clock], index) => [
    wholeMinutes ? clock.slice(0, 5) : clock,
    ...(date === texts[index - 1]?.[0] ? [] : [date]),
  ]);
}

function numberLabel(value: number): string[] {
  const size = Math.abs(value);
  return [size >= 1e7 || (size < 1e-4 && size > 0) ? Number(value.toPrecision(12)).toExponential() : String(value)];
}

/** `pixels` runs from the left, or from the bottom. */
export function scaleOf(axis: Axis, marks: readonly Mark[], letter: 'x' | 'y', pixels: Range): Scale {
  const length = Math.abs(pixels[1] - pixels[0]);
  if (axis.categories) {
    const ends = [-0.5, axis.categories.length - 0.5];
    const at = scaleLinear(letter === 'x' ? ends : ends.toReversed(), pixels);
    const every = Math.ceil((axis.categories.length * CATEGORY_PITCH) / length);
    const ticks = axis.categories.flatMap((name, index) => (index % every ? [] : { at: at(index), lines: [name] }));
    return { at, domain: [ends[0], ends[1]], ticks };
  }
  const domain = domainOf(axis, marks, letter);
  const at = scaleLinear(domain, pixels);
  const count = Math.max(3.5, length / (letter === 'y' ? 50 : axis.clock ? 120 : 80));
  const candidates = axis.clock ? scaleUtc(domain, pixels).ticks(count).map(Number) : at.ticks(count);
  const values = candidates.filter((_, index) => candidates.length <= 1.4 * count || !axis.clock || index % 2 === 0);
  const labels = axis.clock ? timeLabels(values) : values.map(numberLabel);
  return { at, domain, ticks: values.map((value, index) => ({ at: at(value), lines: labels[index] })) };
}
