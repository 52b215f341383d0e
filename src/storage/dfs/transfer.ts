import { TsmrError } from '../../common/errors';
import { checkChoice, checkOptionNames } from '../../common/options';
import { alreadyExists, notAFolder } from '../errors';
import type { FileStatus } from '../file-system';
import { baseName } from '../paths';
import { fileSystemOf } from '../registry';
import { checkLayout } from '../simulated/options';
import { type CopyOptions, copyEntry, overlapping, pathInside } from './copy';
import { type DfsPath, matchAnywhere } from './entries';

/** Checks an options object whose members are switches, apart from the layout of a file. */
export function checkSwitches(caller: string, options: object, names: readonly string[]): void {
  checkOptionNames(`dfs.${caller}`, options, names);
  checkLayout(options);
  for (const [name, value] of Object.entries(options)) {
    if (name !== 'replication' && name !== 'blockSize') checkChoice(name, value, [true, false]);
  }
}

/** Pairs each match of the resolved path `from` with its new path. `asTyped` is what `to` was resolved from. */
export async function planTransfer(from: string, to: string, asTyped: DfsPath): Promise<Map<FileStatus, string>> {
  const sources = await matchAnywhere(from);
  const existing = await fileSystemOf(to).status(to);
  const needsFolder = sources[0].path !== from || String(asTyped).endsWith('/');
  if (needsFolder && existing?.isFolder === false) throw notAFolder(to);
  // Running `put('logs', '/logs')` again must not make /logs/logs, of which a job would count every row twice.
  const isRepeat = sources[0].isFolder && baseName(from) === baseName(to);
  if (!needsFolder && (!existing?.isFolder || isRepeat)) return new Map([[sources[0], to]]);

  const sourceOf = new Map<string, FileStatus>();
  for (const source of sources) {
    const target = pathInside(to, source);
    const rival = sourceOf.get(target);
    if (rival) throw new TsmrError('BAD_ARGUMENT', `${rival.path} and ${source.path} would both become ${target}.`);
    sourceOf.set(target, source);
  }
  return new Map([...sourceOf].map(([target, source]) => [source, target]));
}

/** Returns the new paths. A taken one is refused before anything is copied. */
export async function copyAll(plan: Map<FileStatus, string>, options: CopyOptions): Promise<string[]> {
  for (const [source, target] of options.overwrite ? [] : plan) {
    if (!source.isFolder && (await fileSystemOf(target).status(target))) throw alreadyExists(target);
  }
  await overlapping([...plan.keys()], (source) => copyEntry(source, plan.get(source) as string, options));
  return [...plan.values()];
}
