import { formatCount } from '../../common/units';
import { Column } from '../../frame/column';
import { DictionaryBuilder } from '../../frame/dictionary';
import { Frame } from '../../frame/frame';
import { orderOfNumbers } from '../../frame/sort-numbers';
import { listNames } from '../roles/list-names';
import { benjaminiHochberg, FALSE_DISCOVERY_RATE } from '../significance/p-values';
import { connectedSets } from './device-groups';
import { checkFindingCount, FIELD, HIT_LENGTH } from './hits';
import { type GroupOutcome, joinTallies } from './outcome';

/** Strengths that differ by rounding alone are ties, so that the order does not depend on the plan. */
const STRENGTH_STEPS = 2 ** 30;
const MOST_LISTED_SETS = 5;

export interface Layout {
  readonly signals: readonly string[];
  readonly hasLags: boolean;
  /** The signal that was compared, when the hits are pairs of devices. */
  readonly across?: string;
}

function fieldOf(hits: Float64Array, field: number): Float64Array {
  const values = new Float64Array(hits.length / HIT_LENGTH);
  for (let row = 0; row < values.length; row++) values[row] = hits[row * HIT_LENGTH + field];
  return values;
}

/** For each hit, the index of its group. */
function ownersOf(groups: readonly GroupOutcome[], count: number): Int32Array {
  const owners = new Int32Array(count);
  let row = 0;
  for (const [index, { hits }] of groups.entries()) {
    owners.fill(index, row, row + hits.length / HIT_LENGTH);
    row += hits.length / HIT_LENGTH;
  }
  return owners;
}

function namesOf(groups: readonly GroupOutcome[], signals: readonly string[], field: number, count: number): Column {
  const builder = new DictionaryBuilder();
  const values = new Int32Array(count);
  let row = 0;
  for (const { hits, names = signals } of groups) {
    const codes: number[] = [];
    for (let at = field; at < hits.length; at += HIT_LENGTH) {
      codes[hits[at]] ??= builder.codeOf(names[hits[at]]);
      values[row++] = codes[hits[at]];
    }
  }
  return Column.of({ type: 'text', values, dictionary: builder.dictionary });
}

/** Numbers the sets of devices that significant pairs join. A pair that spans two sets, or none, has no number. */
function deviceSets({ hits, names = [] }: GroupOutcome, significant: Int8Array, across: string): [Column, string[]] {
  const [a, b] = [fieldOf(hits, FIELD.a), fieldOf(hits, FIELD.b)];
  const sets = connectedSets(names.length, (link) => {
    for (let row = 0; row < a.length; row++) if (significant[row]) link(a[row], b[row]);
  });
  const numbers = new Float64Array(names.length).fill(NaN);
  for (const [index, set] of sets.entries()) for (const device of set) numbers[device] = index + 1;
  const notes = sets
    .slice(0, MOST_LISTED_SETS)
    .map(
      (set, index) =>
        `Group ${index + 1}: ${listNames(set.map((device) => names[device]))} move together in '${across}'.`,
    );
  if (sets.length > notes.length)
    notes.push(`There are ${formatCount(sets.length)} groups in all, numbered in \`group\`.`);
  return [
    Column.ofNumbers(a.map((device, row) => (numbers[device] === numbers[b[row]] ? numbers[device] : NaN))),
    notes,
  ];
}

function chanceNote(significant: Int8Array, tests: number): string[] {
  const count = significant.length;
  const doubtful = count - significant.reduce((total, flag) => total + flag, 0);
  if (doubtful === 0) return [];
  return [
    `${formatCount(doubtful)} of ${formatCount(count)} ${count === 1 ? 'finding' : 'findings'} may be chance: ` +
      `with ${formatCount(tests)} tried, unrelated signals this short or this slow-moving correlate as strongly. ` +
      "`detrend: 'difference'` compares their changes instead.",
  ];
}

/** The table of findings: the significant ones first, and then the strongest. */
export function findingsOf(
  groups: readonly GroupOutcome[],
  { signals, hasLags, across }: Layout,
  earlierNotes: readonly string[],
): Frame {
  const count = groups.reduce((total, { hits }) => total + hits.length / HIT_LENGTH, 0);
  checkFindingCount(count);
  const { hits, tests } = joinTallies(groups);
  const numbers = (field: number): Column =>
    Column.lazy('number', count, () => ({ type: 'number', values: fieldOf(hits, field) }));
  const [r, p] = [numbers(FIELD.r), numbers(FIELD.p)];
  const q = benjaminiHochberg(p.numbers(), tests);
  const significant = new Int8Array(count);
  const rank = r.numbers().slice();
  for (let row = 0; row < count; row++) {
    significant[row] = Number(q[row] <= FALSE_DISCOVERY_RATE);
    rank[row] = Math.round((3 - 2 * significant[row] - Math.abs(rank[row])) * STRENGTH_STEPS);
  }
  const owners = ownersOf(groups, count);
  const [group, setNotes] =
    across !== undefined && groups.length > 0
      ? deviceSets(groups[0], significant, across)
      : [Column.from(groups.map((outcome) => outcome.group)).take(owners), []];
  const columns: Record<string, Column> = {
    group,
    a: namesOf(groups, signals, FIELD.a, count),
    b: namesOf(groups, signals, FIELD.b, count),
    r,
    n: numbers(FIELD.n),
    lag: numbers(FIELD.lag),
    nEff: numbers(FIELD.nEff),
    p,
    q: Column.ofNumbers(q),
    significant: Column.of({ type: 'boolean', values: significant }),
  };
  const notes = [...earlierNotes, ...setNotes, ...chanceNote(significant, tests)];
  if (hasLags) {
    const atEdge = Int8Array.from(fieldOf(hits, FIELD.atEdge));
    columns.lagTime = Column.ofNumbers(
      fieldOf(hits, FIELD.lag).map((lag, row) => lag && lag * (groups[owners[row]].step ?? NaN)),
    );
    columns.atEdge = Column.of({ type: 'boolean', values: atEdge });
    if (atEdge.includes(1))
      notes.push('Where `atEdge` is true, the best lag is the last one tried. Raise `maxLag` to look further.');
  }
  return new Frame(Object.keys(columns), Object.values(columns), count, notes).take(orderOfNumbers(rank)).materialize();
}
