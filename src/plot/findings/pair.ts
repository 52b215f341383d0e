import { deviation, mean, median } from 'd3-array';
import { counted, formatCount } from '../../common/units';
import type { Row } from '../../frame/frame';
import { spanText } from '../../frame/time-scale';
import type { Evidence, FindingsOrigin } from '../../signals/evidence';
import { overlap } from '../../signals/lag/shift';
import type { Chart } from '../chart';
import { joinNotes } from '../charts/columns';
import { colorAt } from '../style';
import * as panels from './panels';

const LEGIBLE = { swings: 14, fewestRows: 120 };

/** The row by which a signal has swung between high and low as often as the eye can follow. Drift never gets there. */
function legibleUpTo(values: Float64Array, start: number): number {
  const level = mean(values) ?? 0;
  const margin = (deviation(values) ?? 0) / 2;
  let side = 0;
  let row = start;
  for (let swings = 0; row < values.length && swings < LEGIBLE.swings; row++) {
    const offset = values[row] - level;
    if (!(Math.abs(offset) > margin) || Math.sign(offset) === side) continue;
    side = Math.sign(offset);
    swings++;
  }
  return Math.max(row, start + LEGIBLE.fewestRows);
}

/** Two signals overlaid, with the lag taken out, beside their scatter. */
export function pairChart(finding: Row, evidence: Evidence, { across }: FindingsOrigin): Chart {
  const [aName, bName] = [String(finding.a), String(finding.b)];
  const lag: number = finding.lag ?? 0;
  const whole = panels.timelineOf(evidence);
  const [a, b] = overlap(evidence.a, evidence.b as Float64Array, lag);
  const timeline = { ...whole, time: overlap(whole.time, whole.time, lag)[0] };

  const start = Math.max(
    0,
    a.findIndex((value, row) => !Number.isNaN(value + b[row])),
  );
  const end = Math.max(legibleUpTo(a, start), legibleUpTo(b, start));
  const view = end - start > a.length / 2 ? undefined : panels.viewOf(timeline, start, end);

  const [earlier, later] = overlap(whole.time, whole.time, Math.abs(lag));
  const delay = spanText(median(later.subarray(0, 1000), (time, row) => time - earlier[row]) ?? 0, whole.scale);
  const span = Number.isNaN(whole.scale.unitMs) ? counted(Math.abs(lag), 'step') : delay;
  const [leader, follower] = lag < 0 ? [bName, aName] : [aName, bName];
  const claim =
    lag === 0 || finding.significant === false ? `${aName} and ${bName}` : `${leader} leads ${follower} by ${span}`;
  const moved = lag === 0 ? bName : `${bName}, ${span} ${lag > 0 ? 'later' : 'earlier'}`;
  return {
    title: (across === undefined ? panels.groupPrefix(finding) : `${across}: `) + claim,
    subtitle: joinNotes(
      `r = ${panels.rText(finding.r)}`,
      finding.n && `n = ${formatCount(finding.n)}`,
      panels.verdict(finding),
      panels.viewNote(timeline, view),
    ),
    height: panels.FINDING_HEIGHT,
    panels: [
      panels.overlayPanel(timeline, { name: aName, values: a }, { name: moved, values: b }, view),
      panels.scatterPanel(aName, moved, [panels.dotsOf(a, b, colorAt(0))]),
    ],
  };
}
