import { bisectLeft } from 'd3-array';
import type { Row } from '../../frame/frame';
import { momentText } from '../../frame/time-scale';
import { eachWindow, lastRows } from '../../frame/windows';
import type { Evidence } from '../../signals/evidence';
import type { Band, Chart, Panel, Range } from '../chart';
import { joinNotes } from '../charts/columns';
import { ALERT, colorAt } from '../style';
import { thinLine } from '../thin';
import * as panels from './panels';

const ROWS_EACH_SIDE = 100;
const WINDOW = { fewestRows: 10, share: 1 / 30 };

/** A pair around a moment or a stretch of time, beside its scatter outside and inside, above its rolling r. */
export function contrastPanels(finding: Row, evidence: Evidence, marked: Range, sides: readonly string[]): Panel[] {
  const timeline = panels.timelineOf(evidence);
  const { time } = timeline;
  const [a, b] = [evidence.a, evidence.b as Float64Array];
  const [aName, bName] = [String(finding.a), String(finding.b)];
  const from = bisectLeft(time, marked[0]);
  const to = marked[0] === marked[1] ? time.length : bisectLeft(time, marked[1]);
  const band: Band = { kind: 'band', range: marked };

  const size = Math.max(WINDOW.fewestRows, Math.round(WINDOW.share * time.length));
  const r = new Float64Array(time.length);
  eachWindow(a, b, lastRows(time.length, size), ({ count, xx, yy, xy }, row) => {
    r[row] = count < size / 2 ? NaN : xy / Math.sqrt(xx * yy);
  });

  const view = panels.viewOf(timeline, from - ROWS_EACH_SIDE, from + ROWS_EACH_SIDE);
  const overlay = panels.overlayPanel(timeline, { name: aName, values: a }, { name: bName, values: b }, view);
  const scatter = panels.scatterPanel(aName, bName, [
    panels.dotsOf(a.subarray(from, to), b.subarray(from, to), ALERT, sides[1]),
    panels.dotsOf(a.slice().fill(NaN, from, to), b, colorAt(2), sides[0]),
  ]);
  return [
    { ...overlay, down: [0, 0.58], marks: [...overlay.marks, band] },
    { ...scatter, down: [0, 0.58] },
    {
      down: [0.74, 1],
      x: timeline.axis,
      y: { title: 'rolling r', range: [-1.05, 1.05] },
      marks: [{ kind: 'line', color: colorAt(4), ...thinLine(time, r, 600) }, band],
    },
  ];
}

export const CONTRAST_HEIGHT = 400;

export function changeChart(finding: Row, evidence: Evidence): Chart {
  const at = Number(finding.at);
  const moment = momentText(at, panels.timelineOf(evidence).scale);
  return {
    title: `${panels.groupPrefix(finding)}${finding.a} and ${finding.b} change at ${moment}`,
    subtitle: joinNotes(
      `r goes from ${panels.rText(finding.before)} to ${panels.rText(finding.after)}`,
      panels.verdict(finding),
    ),
    height: CONTRAST_HEIGHT,
    panels: contrastPanels(finding, evidence, [at, at], ['before', 'after']),
  };
}
