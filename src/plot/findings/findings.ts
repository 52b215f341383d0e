import { TsmrError } from '../../common/errors';
import { badOption, checkInteger, checkOptionNames } from '../../common/options';
import { Frame, type Row } from '../../frame/frame';
import { groupRows } from '../../frame/group';
import { type Evidence, type FindingsOrigin, originOf } from '../../signals/evidence';
import type { Chart } from '../chart';
import { barChart, isTally } from '../charts/bars';
import { lineChart } from '../charts/lines';
import type { FindingOptions, LineOptions } from '../options';
import { changeChart } from './change';
import { cycleChart } from './cycle';
import { effectsChart, incidentChart } from './incident';
import { pairChart } from './pair';
import { groupPrefix } from './panels';

type Drawing = (finding: Row, evidence: Evidence, origin: FindingsOrigin) => Chart;

const DRAWINGS: Record<FindingsOrigin['analysis'], Drawing> = {
  correlations: pairChart,
  rolling: pairChart,
  periodic: cycleChart,
  changes: changeChart,
  incident: incidentChart,
};

export function checkedOrigin(findings: Frame): FindingsOrigin {
  if (!(findings instanceof Frame))
    throw badOption('findings', findings, 'a frame, such as `await findCorrelations(...)`');
  const origin = originOf(findings);
  if (origin) return origin;
  throw new TsmrError(
    'BAD_ARGUMENT',
    'This frame does not lead back to any readings. Pass what findCorrelations, findPeriodic, findChanges or ' +
      'explainIncident returned, filtered or sorted as you like.',
  );
}

/** A chart for each row, from one more pass over the input. */
export async function findingCharts(findings: Frame): Promise<Chart[]> {
  const origin = checkedOrigin(findings);
  const rows = findings.toObjects();
  const evidence = rows.length > 0 ? await origin.evidence(rows) : [];
  return rows.map((row, index) => DRAWINGS[origin.analysis](row, evidence[index], origin));
}

export async function findingChart(findings: Frame, options: FindingOptions): Promise<Chart> {
  checkOptionNames('plot.finding', options, ['row', 'title']);
  checkedOrigin(findings);
  if (findings.numRows === 0)
    throw new TsmrError('BAD_ARGUMENT', 'There is no finding to plot: the frame has no rows.');
  const { row = 0, title } = options;
  checkInteger('row', row, 0, findings.numRows - 1);
  const [chart] = await findingCharts(findings.slice(row, row + 1));
  return { ...chart, title: title ?? chart.title };
}

/** What all the lines have in common goes in the title, and the rest in the legend. */
function rollingChart(frame: Frame, options: LineOptions): Chart {
  const varies = (name: string): boolean => groupRows(frame.col(name)).firstRows.length > 1;
  const pair = varies('a') || varies('b') ? ['a', 'b'] : [];
  const [first] = frame.slice(0, 1).toObjects();
  const device = first && !varies('group') ? groupPrefix(first) : '';
  const title = `${device}r of ${first && pair.length === 0 ? `${first.a} and ${first.b}` : 'each pair'} over time`;
  return lineChart(frame, { x: 'time', y: 'r', by: varies('group') ? ['group', ...pair] : pair, title, ...options });
}

/** The chart that suits a frame, judging by the analysis that made it. */
export async function suitableChart(frame: Frame, options: LineOptions & FindingOptions): Promise<Chart> {
  const analysis = options.x === undefined && options.y === undefined ? originOf(frame)?.analysis : undefined;
  if (analysis === undefined) {
    const suitsBars = Object.keys(options).every((name) => name === 'title') && isTally(frame);
    return suitsBars ? barChart(frame, { title: options.title }) : lineChart(frame, options);
  }
  if (analysis === 'rolling') return rollingChart(frame, options);
  if (analysis !== 'incident' || options.row !== undefined) return findingChart(frame, options);
  checkOptionNames('plot', options, ['row', 'title']);
  const chart = effectsChart(frame);
  return { ...chart, title: options.title ?? chart.title };
}
