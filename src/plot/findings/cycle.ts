import { bisectLeft, mean, range } from 'd3-array';
import { formatNumber } from '../../frame/cell-text';
import type { Row } from '../../frame/frame';
import { reportedSpan, spanText } from '../../frame/time-scale';
import type { Evidence } from '../../signals/evidence';
import type { Chart, Line } from '../chart';
import { joinNotes } from '../charts/columns';
import { colorAt } from '../style';
import * as panels from './panels';

const PERIODS_IN_VIEW = 6;
const POINTS_A_PERIOD = 32;
const FEWEST_READINGS_A_LEVEL = 64;

/** Takes out drift, which would blur the folded cycle, by levelling each stretch of whole periods. */
function levelled(time: Float64Array, values: Float64Array, period: number): Float64Array {
  const overall = mean(values) ?? 0;
  const usualStep = ((time.at(-1) ?? 0) - time[0]) / time.length;
  const stretch = period * Math.ceil((FEWEST_READINGS_A_LEVEL * usualStep) / period);
  const result = values.slice();
  for (let from = 0; from < time.length;) {
    const isLast = time[from] + 2 * stretch > (time.at(-1) ?? 0);
    const to = isLast ? time.length : Math.max(from + 1, bisectLeft(time, time[from] + stretch));
    const offset = (mean(values.subarray(from, to)) ?? 0) - overall;
    for (; from < to; from++) result[from] -= offset;
  }
  return result;
}

/** A signal with its fitted sinus, beside all its readings folded onto one period. */
export function cycleChart(finding: Row, evidence: Evidence): Chart {
  const timeline = panels.timelineOf(evidence);
  const { time, scale } = timeline;
  const { a: values } = evidence;
  const { signal: name, amplitude, phase } = finding;
  const period = finding.period / reportedSpan(1, scale);
  const start = Number(finding.start ?? time[0]);
  const from = bisectLeft(time, start);
  const to = Math.min(time.length, bisectLeft(time, start + PERIODS_IN_VIEW * period) + 1);
  const view = panels.viewOf(timeline, from, to);

  const sinus = (level: number, periods: number, xOf: (cycles: number) => number): Line[] => {
    if (amplitude === null) return [];
    const cycles = range(Math.floor(periods * POINTS_A_PERIOD) + 1).map((point) => point / POINTS_A_PERIOD);
    const y = cycles.map((turn) => level + amplitude * Math.sin(2 * Math.PI * turn + phase));
    return [{ kind: 'line', name: 'fitted sinus', color: colorAt(1), x: cycles.map(xOf), y }];
  };
  const periodsShown = Math.min(PERIODS_IN_VIEW, (time[to - 1] - start) / period);
  const overTime = sinus(mean(values.subarray(from, to)) ?? 0, periodsShown, (turn) => start + turn * period);
  const turns = time.map((at) => ((at - start) / period) % 1);
  return {
    title: `${panels.groupPrefix(finding)}${name} repeats every ${spanText(period, scale)}`,
    subtitle: joinNotes(
      `r = ${panels.rText(finding.r)}`,
      amplitude !== null && `amplitude ${formatNumber(Number(amplitude.toPrecision(3)))}`,
      panels.verdict(finding),
      panels.viewNote(timeline, view),
    ),
    height: panels.FINDING_HEIGHT,
    panels: [
      {
        across: [0, 0.63],
        x: { ...timeline.axis, range: view },
        y: { title: name },
        marks: [{ kind: 'line', name, color: colorAt(0), ...panels.lineInView(time, values, view) }, ...overTime],
      },
      {
        across: panels.RIGHT,
        x: { title: 'share of the period' },
        y: { title: 'without drift' },
        marks: [
          panels.dotsOf(turns, levelled(time, values, period), colorAt(0)),
          ...sinus(mean(values) ?? 0, 1, Number),
        ],
      },
    ],
  };
}
