import { formatCount } from '../../common/units';
import { benjaminiHochberg, FALSE_DISCOVERY_RATE } from '../significance/p-values';

/** What the analysis of one device found, among so many tests. */
export interface Tested<Finding> {
  readonly findings: readonly Finding[];
  readonly tests: number;
}

/** After the significant findings, this many of the next best are listed, as leads. */
export const MOST_LEADS = 20;

function verdictOn(count: number, tests: number): string {
  if (tests === 1) return `The only comparison ${count === 1 ? 'stands' : 'does not stand'} out from chance.`;
  const share = `${count === 0 ? 'None' : formatCount(count)} of ${formatCount(tests)}`;
  return `${share} comparisons ${count > 1 ? 'stand' : 'stands'} out from chance.`;
}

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
  const count = q.findLastIndex((value) => value <= FALSE_DISCOVERY_RATE) + 1;
  const rows = findings
    .slice(0, count + MOST_LEADS)
    .map((finding, rank) => ({ ...finding, q: q[rank], significant: rank < count }));
  const verdict = verdictOn(count, tests);
  return {
    rows,
    notes: [rows.length > count ? `${verdict} The rows where \`significant\` is false may be chance.` : verdict],
  };
}
