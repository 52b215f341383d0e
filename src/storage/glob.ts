import { TsmrError } from '../common/errors';
import type { FileStatus, FileSystem } from './file-system';
import { baseName, joinPath, parentPath } from './paths';

const MOST_ALTERNATIVES = 10_000;

export interface GlobRules {
  /** Whether `**` crosses folders. In Hadoop's shell it does not. */
  readonly deep: boolean;
  /** Names that a wildcard passes over, unless the pattern spells out their first character. */
  readonly skips: (name: string) => boolean;
}

export function isGlob(path: string): boolean {
  return /[*?[{]/.test(path);
}

/** Braces come apart first, because an alternative may hold a slash. */
function alternatives(pattern: string): string[] {
  const patterns = [pattern];
  const plain = new Set<string>();
  for (const each of patterns) {
    const match = /^(.*)(?<!\\)\{([^{}]*)\}(.*)$/s.exec(each);
    if (!match) plain.add(each);
    else for (const choice of match[2].split(',')) patterns.push(match[1] + choice + match[3]);
    if (patterns.length > MOST_ALTERNATIVES) {
      throw new TsmrError('LIMIT', `${pattern} has over ${MOST_ALTERNATIVES} alternatives. Use * in place of some.`);
    }
  }
  return [...plain];
}

/** Matches one name against `*`, `?` and `[...]`. Every other character stands for itself. */
export function nameMatcher(pattern: string, ignoreCase: boolean = false): (name: string) => boolean {
  const picomatch: typeof import('picomatch') = require('picomatch');
  const escaped = pattern.replace(/\\.|\[[^\]]+\]|[()|+"]/gs, (text) => (text.length > 1 ? text : `\\${text}`));
  const options = { dot: true, posix: true, noextglob: true, nonegate: true, fastpaths: false, windows: false };
  const matches = picomatch(escaped, { ...options, flags: ignoreCase ? 'si' : 's' });
  return (name) => matches(name);
}

async function* matchBelow(
  fileSystem: FileSystem,
  entry: FileStatus,
  names: readonly string[],
  rules: GlobRules,
): AsyncGenerator<FileStatus[]> {
  if (names.length === 0) yield [entry];
  if (names.length === 0 || !entry.isFolder) return;
  const [name, ...rest] = names;
  const itself = await fileSystem.status(joinPath(entry.path, name));
  if (itself) return yield* matchBelow(fileSystem, itself, rest, rules);
  if (!isGlob(name)) return;

  const crossesFolders = rules.deep && name === '**' && rest.length > 0;
  if (crossesFolders) yield* matchBelow(fileSystem, entry, rest, rules);
  const matches = nameMatcher(name);
  const children = (await fileSystem.list(entry.path)).filter(({ path }) => {
    const child = baseName(path);
    return matches(child) && (child[0] === name[0] || !rules.skips(child));
  });
  if (rest.length === 0) yield children;
  else for (const child of children) yield* matchBelow(fileSystem, child, crossesFolders ? names : rest, rules);
}

/** The entries that a resolved path matches, sorted. A name that exists as it is written means itself. */
export async function glob(fileSystem: FileSystem, path: string, rules: GlobRules): Promise<FileStatus[]> {
  const names: string[] = [];
  let start = await fileSystem.status(path);
  if (start || !isGlob(path)) return start ? [start] : [];
  for (let above = path; !start; above = parentPath(above)) {
    if (above === parentPath(above)) return [];
    names.unshift(baseName(above));
    start = await fileSystem.status(parentPath(above));
  }
  const found = new Map<string, FileStatus>();
  for (const pattern of alternatives(names.join('/'))) {
    for await (const entries of matchBelow(fileSystem, start, pattern.split('/').filter(Boolean), rules)) {
      for (const entry of entries) found.set(entry.path, entry);
    }
  }
  return [...found.values()].sort(byPath);
}

export function byPath(a: FileStatus, b: FileStatus): number {
  return a.path < b.path ? -1 : 1;
}
