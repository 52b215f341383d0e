import { TsmrError } from '../../common/errors';
import { badOption, checkOptionNames } from '../../common/options';
import type { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import type { WriteOptions } from '../../frame/output';
import { resolvePath } from '../../storage/paths';
import { fileSystemOf } from '../../storage/registry';
import { boundedRuns } from '../batch-size';
import { csv } from '../csv/options';
import { inferOutputFormat, writerOf } from '../registry';
import { csvSpeller } from './csv-writer';
import { gzipped } from './gzipped';
import { RUN_BYTES } from './text-output';
import { writeBatch } from './write-batch';

export async function writeFrame(frame: Frame, userPath: string, options: WriteOptions): Promise<void> {
  checkOptionNames('write', options, ['outputFormat', 'overwrite']);
  const path = resolvePath(userPath);
  const named = options.outputFormat;
  const format = named ? (/\.gz$/i.test(path) ? gzipped(named) : named) : inferOutputFormat(path);
  if (!named && /\.xlsx?$/i.test(path)) throw badOption('path', userPath, 'a .csv file, which Excel opens');
  // Refuses what is not a format.
  writerOf(format);
  const fileSystem = fileSystemOf(path);
  if (!options.overwrite && (await fileSystem.status(path))) {
    throw new TsmrError('ALREADY_EXISTS', `${path} exists. Choose another name, or pass { overwrite: true }.`);
  }
  await writeBatch(await fileSystem.create(path, { overwrite: options.overwrite }), format, KeyVal.of(null, frame));
}

export function frameToCsv(frame: Frame, options: object): string {
  const spell = csvSpeller(csv(options).options);
  return Array.from(boundedRuns(KeyVal.of(null, frame), RUN_BYTES), ({ run }) => spell(run.valueItems as Frame)).join(
    '',
  );
}
