import { TsmrError } from '../common/errors';
import type { FileSystem } from '../storage/file-system';
import { isWithin, joinPath, parentPath } from '../storage/paths';
import { fileSystemOf } from '../storage/registry';
import type { TaskSuccess } from './spec';

/** A folder that a user named, or a temporary one on the file system of `near`. */
export type OutputTarget = { readonly path: string; readonly overwrite: boolean } | { readonly near: string };

/** Refuses, before any work is done, an output that could not be committed or would destroy the job's input. */
export async function checkOutput(target: OutputTarget, inputPaths: readonly string[]): Promise<void> {
  if (!('path' in target) || !(await fileSystemOf(target.path).status(target.path))) return;
  const { path, overwrite } = target;
  if (!overwrite) {
    throw new TsmrError('ALREADY_EXISTS', `Output ${path} already exists. Name another, or pass \`overwrite: true\`.`);
  }
  // Replacing an earlier result by one computed from it is a normal step of an iteration.
  const isResult = await fileSystemOf(path).status(joinPath(path, '_SUCCESS'));
  const holds = (inner: string): boolean => isWithin(inner, path) && !(isResult && parentPath(inner) === path);
  const lost = [process.cwd(), ...inputPaths].find(holds);
  if (lost !== undefined) {
    throw new TsmrError('BAD_ARGUMENT', `Overwriting ${path} would delete ${lost}. Name another output.`);
  }
}

/** A job's output while it is being written. It appears whole, by one rename, or not at all. */
export class StagedOutput {
  private constructor(
    private readonly fileSystem: FileSystem,
    private readonly target: OutputTarget,
    private readonly folder: string,
  ) {}

  static async open(target: OutputTarget): Promise<StagedOutput> {
    const fileSystem = fileSystemOf('path' in target ? target.path : target.near);
    const folder = await fileSystem.temporaryFolder('path' in target ? { renameTo: target.path } : {});
    return new StagedOutput(fileSystem, target, folder);
  }

  /** Where attempts write. What they leave there without being named in `commit` is dropped. */
  get attemptsFolder(): string {
    return joinPath(this.folder, '_temporary');
  }

  /** Returns the path of the finished output. */
  async commit(parts: readonly NonNullable<TaskSuccess['partFile']>[]): Promise<string> {
    const { fileSystem, folder, target } = this;
    for (const { path, finalName } of parts) await fileSystem.rename(path, joinPath(folder, finalName));
    await fileSystem.remove(this.attemptsFolder);
    await (await fileSystem.create(joinPath(folder, '_SUCCESS'))).close();
    if (!('path' in target)) return folder;
    await fileSystem.rename(folder, target.path, { overwrite: target.overwrite });
    return target.path;
  }

  discard(): Promise<void> {
    return this.fileSystem.remove(this.folder);
  }
}
