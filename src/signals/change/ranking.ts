import { formatCount } from '../../common/units';
import { type Tested, withQ } from '../series/analyse';
import { FALSE_DISCOVERY_RATE } from '../significance/p-values';

/** After the significant findings, this many of the next best are listed, as leads. */
export const MOST_LEADS = 20;

/** The significant findings by rising p, then a few leads, and what a reader should know of them. */
export function ranking<Finding extends { readonly p: number }>(
  results: readonly Tested<Finding>[],
  size: (finding: Finding) => number,
): { rows: (Finding & { q: number; significant: boolean })[]; notes: string[] } {
  const { findings, tests } = withQ(results, ({ p }) => p);
  const all = findings
    .toSorted((a, b) => a.p - b.p || size(b) - size(a) || 0)
    .map((finding) => ({ ...finding, significant: finding.q <= FALSE_DISCOVERY_RATE }));
  const count = all.filter(({ significant }) => significant).length;
  const rows = all.slice(0, count + MOST_LEADS);
  const verdict = `${count === 0 ? 'None' : formatCount(count)} of ${formatCount(tests)} comparisons ${count > 1 ? 'stand' : 'stands'} out from chance.`;
  return {
    rows,
    notes: [rows.length > count ? `${verdict} The rows where \`significant\` is false may be chance.` : verdict],
  };
}
