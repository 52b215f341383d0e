import { checkOptionNames } from '../common/options';
import { writeBatch } from '../formats/output/write-batch';
import { KeyVal, keyval } from '../frame/keyval';
import { StagedOutput } from '../job/commit';
import { partName } from '../job/task/output';
import { joinPath } from '../storage/paths';
import { fileSystemOf } from '../storage/registry';
import { Dataset } from './dataset';
import { OUTPUT_OPTION_NAMES, type OutputOptions, type PlanOptions, settingsOf } from './job-options';
import { outputOf } from './output-target';

export interface ToDfsOptions extends OutputOptions, Pick<PlanOptions, 'backend'> {}

/** Stores a batch as a `Dataset`. Anything else, such as a frame or an array, is stored as values without keys. */
export async function toDfs(data: unknown, options: ToDfsOptions = {}): Promise<Dataset> {
  checkOptionNames('toDfs', options, [...OUTPUT_OPTION_NAMES, 'backend']);
  const batch = data instanceof KeyVal ? data : keyval(data);
  const { backend } = await settingsOf(options);
  const { target, format } = await outputOf(options, backend, ['hdfs:///']);
  const staged = await StagedOutput.open(target);
  try {
    const finalName = partName(0, format);
    const path = joinPath(staged.attemptsFolder, finalName);
    await writeBatch(await fileSystemOf(path).create(path), format, batch);
    return new Dataset(await staged.commit([{ path, finalName }]), format, null);
  } catch (error) {
    await staged.discard();
    throw error;
  }
}
