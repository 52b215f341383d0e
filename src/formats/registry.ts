import { badOption } from '../common/options';
import { frameOutput } from '../frame/output';
import type { Format, FormatReader, FormatWriter } from './format';

export { inferInputFormat, inferOutputFormat } from './infer';

// Each format loads on first use, so that a task pays only for the one that it reads.
const READERS: Record<string, () => FormatReader> = {
  native: () => require('./native/reader').nativeReader,
  csv: () => require('./csv/reader').csvReader,
  text: () => require('./text/reader').textReader,
  jsonl: () => require('./jsonl/reader').jsonlReader,
  parquet: () => require('./parquet/reader').parquetReader,
  'custom input': () => require('./custom/reader').customReader,
  'line blocks': () => require('./line-blocks').lineBlocksReader,
};

const WRITERS: Record<string, () => FormatWriter> = {
  native: () => require('./native/writer').nativeWriter,
  csv: () => require('./output/csv-writer').csvWriter,
  text: () => require('./text/writer').textWriter,
  jsonl: () => require('./jsonl/writer').jsonlWriter,
  parquet: () => require('./parquet/writer').parquetWriter,
  'custom output': () => require('./custom/writer').customWriter,
  'line blocks': () => require('./line-blocks').lineBlocksWriter,
};

function load<Codec>(codecs: Record<string, () => Codec>, format: Format, option: string, maker: string): Codec {
  if (typeof format === 'object' && Object.hasOwn(codecs, format?.name)) return codecs[format.name]();
  throw badOption(option, format, `what csv(), text(), jsonl(), parquet(), native() or ${maker}() returns`);
}

export const readerOf = (format: Format): FormatReader => load(READERS, format, 'inputFormat', 'makeInputFormat');

export const writerOf = (format: Format): FormatWriter => load(WRITERS, format, 'outputFormat', 'makeOutputFormat');

frameOutput.write = (...args) => require('./output/frame-output').writeFrame(...args);
frameOutput.toCSV = (...args) => require('./output/frame-output').frameToCsv(...args);
