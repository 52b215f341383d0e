import { formatCount } from '../../common/units';
import { Column } from '../../frame/column';
import { rowNumbers } from '../../frame/sort-numbers';
import { listNames } from '../roles/list-names';

const MOST_LISTED = 5;

/** Row `i` joins the devices `a[i]` and `b[i]`. */
interface Links {
  readonly a: Int32Array;
  readonly b: Int32Array;
}

/** The sets of two or more that the first links join, directly or through others: the largest first, each in order. */
function connectedSets(members: number, { a, b }: Links, links: number): number[][] {
  const parents = rowNumbers(members);
  function rootOf(member: number): number {
    for (; parents[member] !== member; member = parents[member]) parents[member] = parents[parents[member]];
    return member;
  }
  for (let link = 0; link < links; link++) parents[rootOf(a[link])] = rootOf(b[link]);
  const sets = new Map<number, number[]>();
  for (let member = 0; member < members; member++) {
    const set = sets.get(rootOf(member)) ?? [];
    sets.set(rootOf(member), set);
    set.push(member);
  }
  return [...sets.values()].filter((set) => set.length > 1).sort((one, other) => other.length - one.length);
}

/**
 * Numbers the groups of devices that the first `significant` pairs join, and describes them in notes. A pair that
 * spans two groups, or none, has no number.
 */
export function deviceGroups(
  pairs: Links,
  significant: number,
  names: readonly string[],
  across: string,
): [Column, string[]] {
  const sets = connectedSets(names.length, pairs, significant);
  const numbers = new Float64Array(names.length).fill(NaN);
  for (const [index, set] of sets.entries()) for (const device of set) numbers[device] = index + 1;
  const notes = sets.slice(0, MOST_LISTED).map((set, index) => {
    return `Group ${index + 1}: ${listNames(set.map((device) => names[device]))} move together in '${across}'.`;
  });
  if (sets.length > notes.length)
    notes.push(`There are ${formatCount(sets.length)} groups in all, numbered in \`group\`.`);
  const groups = new Float64Array(pairs.a.length);
  for (let row = 0; row < groups.length; row++)
    groups[row] = numbers[pairs.a[row]] === numbers[pairs.b[row]] ? numbers[pairs.a[row]] : NaN;
  return [Column.ofNumbers(groups), notes];
}
