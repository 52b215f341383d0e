import { rowNumbers } from '../../frame/sort-numbers';

/** The sets of two or more that the links join, directly or through others: the largest first, each in order. */
export function connectedSets(count: number, forEachLink: (link: (a: number, b: number) => void) => void): number[][] {
  const parents = rowNumbers(count);
  function rootOf(member: number): number {
    for (; parents[member] !== member; member = parents[member]) parents[member] = parents[parents[member]];
    return member;
  }
  forEachLink((a, b) => {
    parents[rootOf(a)] = rootOf(b);
  });
  const sets = new Map<number, number[]>();
  for (let member = 0; member < count; member++) {
    const set = sets.get(rootOf(member)) ?? [];
    sets.set(rootOf(member), set);
    set.push(member);
  }
  return [...sets.values()].filter((set) => set.length > 1).sort((a, b) => b.length - a.length);
}
