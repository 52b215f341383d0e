import type { Backend } from '../backends/backend';
import type { Format } from '../formats/format';
import { native } from '../formats/native/options';
import { inferOutputFormat, writerOf } from '../formats/registry';
import { checkOutput, type OutputTarget } from '../job/commit';
import { resolvePath } from '../storage/paths';
import type { OutputOptions } from './job-options';

/** Where and how a dataset is to be stored, checked before any work is done. */
export async function outputOf(
  { output, overwrite = false, outputFormat }: OutputOptions,
  backend: Backend,
  inputPaths: readonly string[],
): Promise<{ target: OutputTarget; format: Format }> {
  const path = output === undefined ? undefined : resolvePath(output);
  const format = outputFormat ?? (path === undefined ? native() : inferOutputFormat(path));
  // Refuses what is not a format.
  writerOf(format);
  const target = path === undefined ? { near: await backend.temporaryHome(inputPaths) } : { path, overwrite };
  await checkOutput(target, inputPaths);
  return { target, format };
}
