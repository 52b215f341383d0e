import { badOption } from '../../common/options';
import type { DfsStatus } from '../hadoop-file-system';

const STICKY = 0o1000;
const CLASSES: Record<string, number> = { u: 0o700, g: 0o070, o: 0o007 | STICKY, a: 0o777 | STICKY };
const RIGHTS: Record<string, number> = { r: 0o444, w: 0o222, x: 0o111, X: 0o111, t: STICKY };

function union(letters: string, bits: Record<string, number>): number {
  return [...letters].reduce((mask, letter) => mask | bits[letter], 0);
}

/** Reads `0o644`, `'644'` or `'u+x,go-w'` as the change that it makes to an entry's mode. */
export function modeChange(mode: number | string): (entry: DfsStatus) => number {
  const octal = typeof mode === 'number' ? mode.toString(8) : String(mode);
  if (/^[01]?[0-7]{3}$/.test(typeof mode === 'number' ? octal.padStart(3, '0') : octal)) {
    return () => Number.parseInt(octal, 8);
  }
  const clauses = octal.split(',').map((clause) => {
    const match = /^([ugoa]*)([-+=])([rwxXt]*)$/.exec(clause);
    if (!match) throw badOption('mode', mode, "octal, such as '644', or symbolic, such as 'u+x,go-w'");
    return match;
  });
  return (entry) =>
    clauses.reduce((current, [, who, operator, rights]) => {
      const runnable = entry.isFolder || (entry.mode & RIGHTS.x) !== 0;
      const scope = union(who || 'a', CLASSES);
      const bits = scope & union(runnable ? rights : rights.replaceAll('X', ''), RIGHTS);
      return operator === '-' ? current & ~bits : (operator === '=' ? current & ~scope : current) | bits;
    }, entry.mode);
}

/** Such as `rwxr-xr-x`. */
export function modeText(mode: number): string {
  const text = [...'rwxrwxrwx'].map((letter, index) => (mode & (0o400 >> index) ? letter : '-')).join('');
  return mode & STICKY ? text.slice(0, -1) + (mode & 1 ? 't' : 'T') : text;
}

/** Reads `owner`, `owner:group` or `:group`. */
export function parseOwner(names: string): { owner?: string; group?: string } {
  const match = typeof names === 'string' ? /^([\w./@-]*)(?::([\w./@-]*))?$/.exec(names) : null;
  if (!match?.[1] && !match?.[2]) throw badOption('owner', names, "'owner', 'owner:group' or ':group'");
  return { owner: match[1] || undefined, group: match[2] || undefined };
}
