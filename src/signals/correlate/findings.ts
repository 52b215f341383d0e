import { formatCount } from '../../common/units';
import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { orderOfNumbers } from '../../frame/sort-numbers';
import { TextList } from '../../frame/text-list';
import { listNames } from '../roles/list-names';
import { benjaminiHochberg, FALSE_DISCOVERY_RATE } from '../significance/p-values';
import { connectedSets } from './device-groups';
import { checkFindingCount, FIELD, HIT_LENGTH } from './hits';
import { type GroupOutcome, joinTallies } from './outcome';

/** Strengths that differ by rounding alone are ties, so that the order does not depend on the plan. */
const STRENGTH_STEPS = 2 ** 30;
/** Added to a whole number of 32 bits, this leaves it in the low word of the double, which halves the sort. */
const LOW_WORD = 2 ** 52;
const ROWS_AT_ONCE = 512;
const MOST_LISTED_SETS = 5;
const NO_CODES = new Int32Array(0);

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

/** For each group, the codes of its names in one dictionary. Groups mostly share their names. */
function nameCodes(groups: readonly GroupOutcome[], signals: readonly string[]): [Int32Array[], TextList] {
  const dictionary = new TextList();
  const known = new Map<readonly string[], Int32Array>();
  const codes = groups.map(({ hits, names = signals }) => {
    if (hits.length === 0) return NO_CODES;
    if (!known.has(names))
      known.set(
        names,
        Int32Array.from(names, (name) => dictionary.add(name)),
      );
    return known.get(names) as Int32Array;
  });
  return [codes, dictionary];
}

/** The columns that come straight from the hits. They are filled together, so that each hit is fetched once. */
function columnsInOrder(
  hits: Float64Array,
  order: Int32Array,
  owners: Int32Array,
  [codes, dictionary]: ReturnType<typeof nameCodes>,
): Record<string, Column> {
  const [a, b] = [0, 1].map(() => new Int32Array(order.length));
  const [r, n, lag, nEff, p] = [0, 1, 2, 3, 4].map(() => new Float64Array(order.length));
  function fill(from: number, to: number): void {
    // A loop this short has many loads in flight, and leaves the hits in the cache for the next.
    for (let row = from; row < to; row++) r[row] = hits[order[row] * HIT_LENGTH + FIELD.r];
    for (let row = from; row < to; row++) p[row] = hits[order[row] * HIT_LENGTH + FIELD.p];
    for (let row = from; row < to; row++) {
      const at = order[row] * HIT_LENGTH;
      const own = codes[owners[row]];
      a[row] = own[hits[at + FIELD.a]];
      b[row] = own[hits[at + FIELD.b]];
      n[row] = hits[at + FIELD.n];
      nEff[row] = hits[at + FIELD.nEff];
      // Pages that are never written take no memory.
      if (hits[at + FIELD.lag] !== 0) lag[row] = hits[at + FIELD.lag];
    }
  }
  for (let from = 0; from < order.length; from += ROWS_AT_ONCE) fill(from, Math.min(order.length, from + ROWS_AT_ONCE));
  const names = (values: Int32Array): Column => Column.of({ type: 'text', values, dictionary });
  const numbers = Object.entries({ r, n, lag, nEff, p }).map(([name, values]) => [name, Column.ofNumbers(values)]);
  return { a: names(a), b: names(b), ...Object.fromEntries(numbers) };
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
  const doubtful = significant.includes(0) ? count - significant.reduce((total, flag) => total + flag, 0) : 0;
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
  const q = benjaminiHochberg(fieldOf(hits, FIELD.p), tests);
  const significant = new Int8Array(count);
  const rank = new Float64Array(count);
  for (let row = 0; row < count; row++) {
    significant[row] = Number(q[row] <= FALSE_DISCOVERY_RATE);
    const strength = Math.abs(hits[row * HIT_LENGTH + FIELD.r]);
    rank[row] = LOW_WORD + Math.round((3 - 2 * significant[row] - strength) * STRENGTH_STEPS);
  }
  const order = orderOfNumbers(rank);
  const unsorted = ownersOf(groups, count);
  const owners = groups.length === 1 ? unsorted : order.map((row) => unsorted[row]);
  const [sets, setNotes] =
    across !== undefined && groups.length > 0 ? deviceSets(groups[0], significant, across) : [null, []];
  const columns: Record<string, Column> = {
    group: sets?.take(order) ?? Column.from(groups.map((outcome) => outcome.group)).take(owners),
    ...columnsInOrder(hits, order, owners, nameCodes(groups, signals)),
    q: Column.ofNumbers(q).take(order),
    significant: Column.of({ type: 'boolean', values: significant }).take(order),
  };
  const notes = [...earlierNotes, ...setNotes, ...chanceNote(significant, tests)];
  if (hasLags) {
    const atEdge = Int8Array.from(fieldOf(hits, FIELD.atEdge));
    columns.lagTime = Column.ofNumbers(
      columns.lag.numbers().map((lag, row) => lag && lag * (groups[owners[row]].step ?? NaN)),
    );
    columns.atEdge = Column.of({ type: 'boolean', values: atEdge }).take(order);
    if (atEdge.includes(1))
      notes.push('Where `atEdge` is true, the best lag is the last one tried. Raise `maxLag` to look further.');
  }
  return new Frame(Object.keys(columns), Object.values(columns), count, notes).materialize();
}
