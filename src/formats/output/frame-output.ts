import { isAscii } from 'node:buffer';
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

/** The bytes gather in one buffer of about the size that the rows so far foretell, and become a string once. */
export function frameToCsv(frame: Frame, options: object): string {
  const spell = csvSpeller(csv(options).options);
  let bytes = Buffer.alloc(0);
  let [size, rowsLeft] = [0, frame.numRows];
  for (const { run } of boundedRuns(KeyVal.of(null, frame), RUN_BYTES)) {
    const spelled = spell(run.valueItems as Frame);
    rowsLeft -= run.length;
    if (size + spelled.length > bytes.length) {
      const expected = ((size + spelled.length) * (frame.numRows + 1)) / (frame.numRows + 1 - rowsLeft);
      const larger = Buffer.allocUnsafe(Math.ceil(1.2 * expected));
      bytes.copy(larger, 0, 0, size);
      bytes = larger;
    }
    size += spelled.copy(bytes, size);
  }
  bytes = bytes.subarray(0, size);
  return bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
}
