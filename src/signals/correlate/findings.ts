import { formatCount } from '../../common/units';
import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { TextList } from '../../frame/text-list';
import { benjaminiHochberg, FALSE_DISCOVERY_RATE } from '../significance/p-values';
import { deviceGroups } from './device-groups';
import { type CodedHits, type HitColumns, hitColumns, reorder } from './hit-columns';
import { checkFindingCount, hitCount, joinTallies } from './hits';
import type { GroupOutcome } from './outcome';

export interface Layout {
  readonly signals: readonly string[];
  readonly maxLag: number;
  /** The signal that was compared, when the hits are pairs of devices. */
  readonly across?: string;
}

/** Codes the names of all the groups in one dictionary. Groups mostly share their names. */
function coded(groups: readonly GroupOutcome[], signals: readonly string[], dictionary: TextList): CodedHits[] {
  const known = new Map<readonly string[], Int32Array>();
  return groups.map(({ hits, names = signals }) => {
    const codes = known.getOrInsertComputed(names, () => Int32Array.from(names, (name) => dictionary.add(name)));
    return { hits, codes };
  });
}

/** Moves the significant rows to the front, each kind in the order that it had, and gives their number. */
function putSignificantFirst(columns: HitColumns, q: Float64Array): number {
  let count = 0;
  let last = -1;
  for (let row = 0; row < q.length; row++) {
    if (!(q[row] <= FALSE_DISCOVERY_RATE)) continue;
    count++;
    last = row;
  }
  if (last < count) return count;
  const order = new Int32Array(last + 1);
  for (let row = 0, sure = 0, doubtful = count; row <= last; row++)
    order[q[row] <= FALSE_DISCOVERY_RATE ? sure++ : doubtful++] = row;
  reorder([...Object.values(columns), q], 0, order);
  return count;
}

function chanceNote(doubtful: number, count: number, tests: number): string[] {
  if (doubtful === 0) return [];
  const all = count === 1 ? 'The finding' : `All ${formatCount(count)} findings`;
  return [
    `${doubtful === count ? all : `${formatCount(doubtful)} of ${formatCount(count)} findings`} may be chance: ` +
      `with ${formatCount(tests)} tried, unrelated signals this short or this slow-moving correlate as strongly. ` +
      "`detrend: 'difference'` compares their changes instead.",
  ];
}

function lagColumns(
  { lag, owner }: HitColumns,
  groups: readonly GroupOutcome[],
  maxLag: number,
): [Record<string, Column>, string[]] {
  const atEdge = Int8Array.from(lag, (steps) => Number(Math.abs(steps) === maxLag));
  const lagTime = Column.ofNumbers(lag.map((steps, row) => steps && steps * (groups[owner[row]].step ?? NaN)));
  const note = 'Where `atEdge` is true, the best lag is the last one tried. Raise `maxLag` to look further.';
  return [{ lagTime, atEdge: Column.of({ type: 'boolean', values: atEdge }) }, atEdge.includes(1) ? [note] : []];
}

/** The table of findings: the significant ones first, and then the strongest. The hits are used up. */
export function findingsOf(
  groups: readonly GroupOutcome[],
  { signals, maxLag, across }: Layout,
  earlierNotes: readonly string[],
): Frame {
  const { hits, tests } = joinTallies(groups);
  const count = hitCount(hits);
  checkFindingCount(count);
  const dictionary = new TextList();
  const rows = hitColumns(coded(groups, signals, dictionary));
  const q = benjaminiHochberg(rows.p, tests);
  const sure = putSignificantFirst(rows, q);
  const names = (values: Int32Array): Column => Column.of({ type: 'text', values, dictionary });
  const [group, groupNotes] =
    across === undefined
      ? [Column.from(groups.map((outcome) => outcome.group)).take(rows.owner), []]
      : deviceGroups(rows, sure, groups[0].names ?? [], across);
  const [lags, lagNotes] = maxLag > 0 ? lagColumns(rows, groups, maxLag) : [{}, []];
  const { r, n, lag, nEff, p } = rows;
  const numbers = Object.entries({ r, n, lag, nEff, p, q }).map(([name, values]) => [name, Column.ofNumbers(values)]);
  const columns: Record<string, Column> = {
    group,
    a: names(rows.a),
    b: names(rows.b),
    ...Object.fromEntries(numbers),
    significant: Column.of({ type: 'boolean', values: new Int8Array(count).fill(1, 0, sure) }),
    ...lags,
  };
  const notes = [...earlierNotes, ...groupNotes, ...chanceNote(count - sure, count, tests), ...lagNotes];
  return new Frame(Object.keys(columns), Object.values(columns), count, notes).materialize();
}
