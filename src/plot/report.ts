import { checkChoice, checkInteger, checkOptionNames } from '../common/options';
import { counted, formatCount } from '../common/units';
import type { Frame } from '../frame/frame';
import { AMBER, chanceWarning, faint, htmlTable, safe } from '../frame/html-table';
import { chunksOf, gather, writeFile } from '../storage/dfs/bytes';
import { resolvePath } from '../storage/paths';
import { fileSystemOf } from '../storage/registry';
import { DrawnPlot } from './drawn-plot';
import { checkedOrigin, findingCharts } from './findings/findings';
import { pageHtml } from './html';
import type { ReportOptions } from './options';

const MOST = { plots: 200, rows: 1000, openRows: 12 };
const MARK = '<meta name="generator" content="tsmr report">';

const GLOSSARY: Readonly<Record<string, string>> = {
  lag: 'the steps by which a leads b',
  nEff: 'how many independent readings the n pairs are worth',
  q: 'the share of chance findings to expect among those at least this strong, allowing for all that was tried',
};

/** Running a report again is the usual thing to do, so an earlier one needs no `overwrite`. Any other file does. */
async function isReport(path: string): Promise<boolean> {
  const file = await fileSystemOf(path).status(path);
  return file !== null && !file.isFolder && (await gather(chunksOf(file, 0, 512))).includes(MARK);
}

function summary(findings: Frame): string {
  const { numRows } = findings;
  if (numRows === 0) return '<p>Nothing was found.</p>';
  const warning = chanceWarning(findings);
  if (warning) return `<p><b style="color:${AMBER}">${warning}</b></p>`;
  return `<p>${counted(numRows, 'finding')}.</p>`;
}

function table(findings: Frame): string {
  const { numRows, columns } = findings;
  if (numRows === 0) return '';
  const rows = (from: number, to: number): string => htmlTable(findings.slice(from, to), { maxRows: Infinity });
  const folded = `Rows ${MOST.openRows + 1} to ${formatCount(Math.min(numRows, MOST.rows))} of ${formatCount(numRows)}`;
  const terms = Object.entries(GLOSSARY).filter(([name]) => columns.includes(name));
  return [
    rows(0, MOST.openRows),
    numRows > MOST.openRows ? `<details><summary>${folded}</summary>${rows(MOST.openRows, MOST.rows)}</details>` : '',
    `<p>${faint(terms.map(([name, meaning]) => `<b>${name}</b> is ${meaning}.`).join(' '))}</p>`,
  ].join('');
}

function notesList({ notes }: Frame): string {
  const items = notes.map((note) => `<li>${safe(note).replace(/`([^`]+)`/g, '<code>$1</code>')}</li>`);
  return notes.length > 0 ? `<h2>Notes</h2><ul>${items.join('')}</ul>` : '';
}

export async function writeReport(findings: Frame, userPath: string, options: ReportOptions = {}): Promise<string> {
  checkOptionNames('plot.report', options, ['title', 'plots', 'overwrite']);
  checkInteger('plots', options.plots, 0, MOST.plots);
  checkChoice('overwrite', options.overwrite, [true, false]);
  checkedOrigin(findings);
  const path = resolvePath(userPath);
  const title = String(options.title ?? 'Findings');
  const charts = await findingCharts(findings.slice(0, options.plots ?? 20));
  const plotsHeading = charts.length < findings.numRows ? `Plots of the first ${charts.length}` : 'Plots';
  const body = [
    `<h1>${safe(title)}</h1>`,
    summary(findings),
    table(findings),
    notesList(findings),
    charts.length > 0 ? `<h2>${plotsHeading}</h2>` : '',
    ...charts.map((chart) => new DrawnPlot(chart).toHtmlFragment()),
  ];
  const overwrite = options.overwrite ?? (await isReport(path));
  await writeFile(path, [Buffer.from(pageHtml(title, body.join('\n'), MARK))], { overwrite });
  return path;
}
