import { TsmrError } from '../../common/errors';
import { checkOptionNames } from '../../common/options';
import type { Frame } from '../../frame/frame';
import { correlation } from '../../signals/correlation';
import type { Chart } from '../chart';
import type { ReadingsOptions } from '../options';
import { withoutCodes } from './codes';
import { joinNotes, numericNames } from './columns';

const MOST_NAMES = 500;

interface NamedMatrix {
  readonly names: readonly string[];
  readonly rows: number[][];
  readonly note?: string;
}

function emptyMatrix({ length }: readonly string[]): number[][] {
  if (length <= MOST_NAMES) return Array.from({ length }, () => Array(length).fill(NaN));
  const message = `A heat map holds ${MOST_NAMES} names, and these are ${length}. Select columns or filter rows first.`;
  throw new TsmrError('LIMIT', message);
}

/** Names that are linked by pairs stand together, so that their groups show as blocks. */
function linkedOrder(pairs: readonly (readonly string[])[]): string[] {
  const partners = new Map(pairs.flat().map((name): [string, string[]] => [name, []]));
  for (const [a, b] of pairs) {
    partners.get(a)?.push(b);
    partners.get(b)?.push(a);
  }
  const order = new Set<string>();
  for (const name of [...partners.keys()].sort()) {
    if (order.has(name)) continue;
    const group = new Set([name]);
    for (const member of group) for (const partner of partners.get(member) ?? []) group.add(partner);
    for (const member of [...group].sort()) order.add(member);
  }
  return [...order];
}

function fromPairs(frame: Frame): NamedMatrix {
  const [a, b] = [frame.col('a'), frame.col('b')];
  const pairs = Array.from({ length: frame.numRows }, (_, row) => [String(a.get(row)), String(b.get(row))]);
  const names = linkedOrder(pairs);
  const rows = emptyMatrix(names);
  frame
    .col('r')
    .numbers()
    .forEach((r, pair) => {
      const [row, column] = pairs[pair].map((name) => names.indexOf(name));
      if (!Number.isNaN(rows[row][column]) && rows[row][column] !== r) {
        const message = `The pair '${pairs[pair].join("', '")}' has more than one r. Filter the findings to one group first.`;
        throw new TsmrError('BAD_ARGUMENT', message);
      }
      rows[row][column] = rows[column][row] = r;
    });
  for (let row = 0; row < names.length; row++) rows[row][row] = 1;
  return { names, rows, note: 'Pairs that are not among the findings are blank' };
}

/** A frame whose rows are named, in its last text column, as its last columns are. */
function fromMatrix(frame: Frame): NamedMatrix | null {
  const names = frame.columns.slice(-frame.numRows);
  const labels = frame.vectors.at(-frame.numRows - 1);
  if (frame.columns[0] === 'group' && frame.columns[1] === 'signal' && frame.numRows > frame.columns.length - 2) {
    throw new TsmrError('BAD_ARGUMENT', 'These are the matrices of several devices. Filter them to one `group` first.');
  }
  if (!labels || frame.numRows === 0 || !names.every((name, row) => labels.get(row) === name)) return null;
  const rows = emptyMatrix(names).map((cells, row) => cells.map((_, at) => frame.col(names[at]).get(row) ?? NaN));
  return { names, rows };
}

function fromReadings(frame: Frame, options: ReadingsOptions): NamedMatrix {
  const names = numericNames(frame, []);
  const rows = emptyMatrix(names);
  const { readings, note } = withoutCodes(frame, names, options);
  const signals = names.map((name) => readings.col(name).numbers());
  signals.forEach((x, row) => {
    for (let at = 0; at <= row; at++) rows[row][at] = rows[at][row] = correlation(x, signals[at]).r;
  });
  return { names, rows, note: joinNotes("Pearson's r over all rows", note) };
}

export function heatmapChart(frame: Frame, options: ReadingsOptions): Chart {
  checkOptionNames('plot.heatmap', options, ['sentinels', 'title']);
  const isPairs = ['a', 'b', 'r'].every((name) => frame.columns.includes(name)) && frame.col('a').type !== 'number';
  const { names, rows, note } = isPairs ? fromPairs(frame) : (fromMatrix(frame) ?? fromReadings(frame, options));
  const side = Math.min(560, Math.max(260, 44 * names.length));
  return {
    title: options.title ?? 'Correlations',
    subtitle: names.length > 0 ? note : 'There are no pairs to draw',
    width: side,
    height: side,
    panels: [{ x: { categories: names }, y: { categories: names }, marks: [{ kind: 'matrix', rows }] }],
  };
}
