import { badOption } from '../common/options';
import type { FileStatus } from '../storage/file-system';
import type { Format, FormatReader, FormatWriter } from './format';
import { native } from './native/options';

// Each format loads on first use, so that a task pays only for the one that it reads.
const READERS: Record<string, () => FormatReader> = {
  native: () => require('./native/reader').nativeReader,
  csv: () => require('./csv/reader').csvReader,
};

const WRITERS: Record<string, () => FormatWriter> = {
  native: () => require('./native/writer').nativeWriter,
};

function load<Codec>(codecs: Record<string, () => Codec>, format: Format, option: string): Codec {
  if (typeof format === 'object' && Object.hasOwn(codecs, format?.name)) return codecs[format.name]();
  throw badOption(option, format, 'a format such as csv(), text(), jsonl() or parquet()');
}

export const readerOf = (format: Format): FormatReader => load(READERS, format, 'inputFormat');

export const writerOf = (format: Format): FormatWriter => load(WRITERS, format, 'outputFormat');

export async function inferInputFormat(files: readonly FileStatus[]): Promise<Format> {
  return files.every(({ path }) => /\.(arrow|feather)$/i.test(path)) ? native() : { name: 'csv', options: {} };
}

export function inferOutputFormat(_path: string): Format {
  return native();
}
