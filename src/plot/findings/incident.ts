import { formatNumber } from '../../frame/cell-text';
import type { Frame, Row } from '../../frame/frame';
import type { Evidence, FindingsOrigin } from '../../signals/evidence';
import type { Bars, Chart, Panel, Range } from '../chart';
import { joinNotes } from '../charts/columns';
import { ALERT, colorAt, INK } from '../style';
import { CONTRAST_HEIGHT, contrastPanels } from './change';
import * as panels from './panels';

const MOST_BARS = 15;

function subject(finding: Row): string {
  return `${panels.groupPrefix(finding)}${finding.b === null ? `${finding.kind} of ${finding.a}` : `${finding.a} with ${finding.b}`}`;
}

function signalPanel(finding: Row, evidence: Evidence, window: Range): Panel {
  const { time, axis } = panels.timelineOf(evidence);
  const line = panels.lineInView(time, evidence.a, undefined);
  return {
    x: axis,
    y: { title: String(finding.a) },
    marks: [
      { kind: 'band', range: window },
      { kind: 'line', color: colorAt(0), ...line },
    ],
  };
}

/** One difference between an incident and its baseline, with the incident shaded. */
export function incidentChart(finding: Row, evidence: Evidence, origin: FindingsOrigin): Chart {
  const window = origin.window as Range;
  const [before, during] = [finding.baseline, finding.incident].map((value) =>
    formatNumber(Number(value?.toPrecision(3))),
  );
  return {
    title: subject(finding),
    subtitle: joinNotes(
      `${evidence.b ? 'r is ' : ''}${before} in the baseline and ${during} in the incident`,
      panels.verdict(finding),
    ),
    height: evidence.b ? CONTRAST_HEIGHT : panels.FINDING_HEIGHT,
    panels: evidence.b
      ? contrastPanels(finding, evidence, window, ['outside', 'incident'])
      : [signalPanel(finding, evidence, window)],
  };
}

/** The surest differences as bars. Their effects have different units, so the bars show their p. */
export function effectsChart(findings: Frame): Chart {
  const rows = findings.slice(0, MOST_BARS).toObjects();
  const marks = [true, false].flatMap((significant): Bars[] => {
    const y = rows.flatMap((row, index) => (row.significant === significant ? index : []));
    const x = y.map((index) => -Math.log10(Math.max(rows[index].p ?? 1, Number.MIN_VALUE)));
    const look = significant ? { name: 'significant', color: ALERT } : { name: 'may be chance', color: INK };
    return y.length > 0 ? [{ kind: 'bars', horizontal: true, width: 0.75, x, y, ...look }] : [];
  });
  return {
    title: 'What differs most in the incident',
    subtitle: findings.numRows > MOST_BARS ? `The first ${MOST_BARS} of ${findings.numRows}` : undefined,
    height: Math.max(80, 24 * rows.length),
    panels: [{ x: { title: 'evidence of a difference (−log₁₀ p)' }, y: { categories: rows.map(subject) }, marks }],
  };
}
