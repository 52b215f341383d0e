import { formatCount } from '../../common/units';
import { benjaminiHochberg, FALSE_DISCOVERY_RATE } from '../significance/p-values';

/** What the analysis of one device found, among so many tests. */
export interface Tested<Finding> {
  readonly findings: readonly Finding[];
  readonly tests: number;
}

/** After the significant findings, this many of the next best are listed, as leads. */
export const MOST_LEADS = 20;

/** The significant findings by rising p, then a few leads, and what a reader should know of them. */
export function ranking<Finding extends { readonly p: number }>(
  results: readonly Tested<Finding>[],
  size: (finding: Finding) => number,
): { rows: (Finding & { q: number; significant: boolean })[]; notes: string[] } {
  const findings = results.flatMap((result) => result.findings).sort((a, b) => a.p - b.p || size(b) - size(a) || 0);
  const tests = results.reduce((total, result) => total + result.tests, 0);
  const q = benjaminiHochberg(
    Float64Array.from(findings, ({ p }) => p),
    tests,
  );
  const all = findings.map((finding, rank) => ({
    ...finding,
    q: q[rank],
    significant: q[rank] <= FALSE_DISCOVERY_RATE,
  }));
  const count = all.filter(({ significant }) => significant).length;
  const rows = all.slice(0, count + MOST_LEADS);
  const verdict = `${count === 0 ? 'None' : formatCount(count)} of ${formatCount(tests)} comparisons ${count > 1 ? 'stand' : 'stands'} out from chance.`;
  return {
    rows,
    notes: [rows.length > count ? `${verdict} The rows where \`significant\` is false may be chance.` : verdict],
  };
}
