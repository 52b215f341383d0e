import { constants, isAscii } from 'node:buffer';
import { TsmrError } from '../../common/errors';
import { badOption, checkOptionNames } from '../../common/options';
import { formatBytes } from '../../common/units';
import type { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import type { WriteOptions } from '../../frame/output';
import { resolvePath } from '../../storage/paths';
import { fileSystemOf } from '../../storage/registry';
import { boundedRuns } from '../batch-size';
import { csv } from '../csv/options';
import { GrowingBytes } from '../growing-bytes';
import { inferOutputFormat, writerOf } from '../registry';
import { csvSpeller } from './csv-writer';
import { gzipped } from './gzipped';
import { RUN_BYTES } from './text-output';
import { writeBatch } from './write-batch';

const LONGEST_TEXT = constants.MAX_STRING_LENGTH;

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
  const gathered = new GrowingBytes();
  for (const { run } of boundedRuns(KeyVal.of(null, frame), RUN_BYTES)) {
    const spelled = spell(run.valueItems as Frame);
    // The first rows foretell the size of all.
    if (gathered.length === 0)
      gathered.reserve(Math.min(LONGEST_TEXT, (spelled.length * frame.numRows) / (run.length + 1)));
    if (gathered.length + spelled.length > LONGEST_TEXT) {
      throw new TsmrError(
        'LIMIT',
        `The CSV text would pass the ${formatBytes(LONGEST_TEXT)} that a string holds. Use \`write\`.`,
      );
    }
    gathered.append(spelled);
  }
  const bytes = gathered.take();
  return bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
}
