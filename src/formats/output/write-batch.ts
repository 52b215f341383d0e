import type { KeyVal } from '../../frame/keyval';
import type { FileWriter } from '../../storage/file-system';
import type { Format } from '../format';
import { writerOf } from '../registry';

/** Writes one batch as a whole file and closes it, or leaves nothing. */
export async function writeBatch(file: FileWriter, format: Format, batch: KeyVal): Promise<void> {
  try {
    const writer = writerOf(format).open(file, format.options, { sortedByKey: false });
    await writer.write(batch);
    await writer.finish();
    await file.close();
  } catch (error) {
    await file.abort();
    throw error;
  }
}
