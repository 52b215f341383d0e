import { formatCount } from '../../common/units';

const MOST_LISTED = 8;

/** Such as "'a', 'b' and 'c'", for a note. A long list is cut short. */
export function listNames(names: readonly string[]): string {
  const parts = names.slice(0, MOST_LISTED).map((name) => `'${name}'`);
  if (names.length > MOST_LISTED) parts.push(`${formatCount(names.length - MOST_LISTED)} more`);
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}
