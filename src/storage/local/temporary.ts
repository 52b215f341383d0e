import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { tsmrHome } from '../home';
import { atExit, hasEnded, thisOwner, uniqueName } from '../owner';

// Each process has a folder under TSMR_HOME/tmp. It holds the process's scratch folders, and a note for each
// staged entry: one that has to lie elsewhere, beside its destination, to be renamed there.

const STAGED = '.tsmr-';
const NOTE = '.json';

interface Note {
  readonly path: string;
  /** Set for what an overwrite has moved aside. It goes back if nothing has taken its place. */
  readonly restoreTo?: string;
}

const preparedFolders = new Set<string>();

function clearNoted(noteFile: string): void {
  const text = readFileSync(noteFile, 'utf8');
  // The note is written before its entry is made, so an empty one stands for nothing.
  if (text === '') return;
  const { path, restoreTo } = JSON.parse(text) as Note;
  if (restoreTo && existsSync(path) && !existsSync(restoreTo)) renameSync(path, restoreTo);
  else rmSync(path, { recursive: true, force: true });
}

function clearOwner(folder: string): void {
  try {
    for (const name of readdirSync(folder)) if (name.endsWith(NOTE)) clearNoted(join(folder, name));
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // Another process is clearing it too, or a disk is away. The next process tries again.
  }
}

function ownFolder(): string {
  const root = join(tsmrHome(), 'tmp');
  const folder = join(root, thisOwner());
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (isMainThread && !preparedFolders.has(folder)) {
    preparedFolders.add(folder);
    atExit(() => clearOwner(folder));
    for (const owner of readdirSync(root)) if (hasEnded(owner)) clearOwner(join(root, owner));
  }
  return folder;
}

export function scratchFolder(): string {
  const folder = join(ownFolder(), uniqueName());
  mkdirSync(folder);
  return folder;
}

export function isScratch(path: string): boolean {
  return path.includes(`${sep}tmp${sep}${thisOwner()}${sep}`);
}

/** A free hidden name in `folder`. Whatever takes it is cleared with this process, unless it is renamed first. */
export function stagedPath(folder: string, restoreTo?: string): string {
  const name = STAGED + uniqueName();
  const note: Note = { path: join(folder, name), restoreTo };
  const clearedWithFolder = isScratch(folder) || folder.includes(sep + STAGED);
  if (!clearedWithFolder) writeFileSync(join(ownFolder(), name + NOTE), JSON.stringify(note));
  return note.path;
}

/** Drops the note of a staged entry that is gone. */
export function forgetStaged(path: string): void {
  if (!basename(path).startsWith(STAGED)) return;
  rmSync(join(tsmrHome(), 'tmp', thisOwner(), basename(path) + NOTE), { force: true });
}

/** So that a job that fails leaves no empty folders on the way to its output. */
export function nearestFolderAbove(path: string): string {
  const parent = dirname(path);
  return parent === path || existsSync(parent) ? parent : nearestFolderAbove(parent);
}
