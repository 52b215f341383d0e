import { TsmrError } from '../common/errors';
import type { FileStatus } from '../storage/file-system';
import type { Format } from './format';

const PROBED_KINDS = 16;

const BY_EXTENSION = new Map(
  Object.entries({
    csv: 'csv tsv psv',
    jsonl: 'jsonl ndjson json',
    parquet: 'parquet pq',
    native: 'arrow arrows feather ipc',
  }).flatMap(([name, extensions]) => extensions.split(' ').map((extension) => [extension, name])),
);

/** In lower case, without `.gz` or the number of a rotated log. */
function extensionOf(path: string): string {
  return /\.([a-z]\w*)$/.exec(path.toLowerCase().replace(/(\.\d+)?(\.gz)?\/?$/, ''))?.[1] ?? '';
}

async function formatOfFile(file: FileStatus): Promise<string> {
  const named = BY_EXTENSION.get(extensionOf(file.path));
  if (named) return named;
  const { sampleLines } = require('./sample') as typeof import('./sample');
  const { lines, bytes } = await sampleLines(file);
  const start = bytes.toString('latin1', 0, 6);
  if (start === 'ARROW1' || start.startsWith('\xff\xff\xff\xff')) return 'native';
  if (start.startsWith('PAR1\x15')) return 'parquet';
  if (bytes.subarray(0, 64).includes(0) && bytes.subarray(0, 1024).some((byte) => byte > 0 && byte < 9)) {
    throw new TsmrError(
      'BAD_DATA',
      `${file.path} is neither text, Parquet nor Arrow. Leave it out, or read it with makeInputFormat.`,
    );
  }
  return (require('./sniff') as typeof import('./sniff')).kindOfText(lines);
}

/** By name where that tells, and otherwise by the content of the largest file with each extension. */
export async function inferInputFormat(files: readonly FileStatus[]): Promise<Format> {
  const largest = new Map<string, FileStatus>();
  const filled = files.filter(({ size }) => size > 0);
  for (const file of filled.length > 0 ? filled : files) {
    const extension = extensionOf(file.path);
    if (file.size > (largest.get(extension)?.size ?? -1)) largest.set(extension, file);
  }
  const probed = [...largest.values()].slice(0, PROBED_KINDS);
  const names = await Promise.all(probed.map(formatOfFile));
  const odd = names.findIndex((name) => name !== names[0]);
  if (odd < 0) return { name: names[0] ?? 'native', options: {} };
  throw new TsmrError(
    'BAD_ARGUMENT',
    `The input mixes formats: ${probed[0].path} is ${names[0]}, but ${probed[odd].path} is ${names[odd]}. ` +
      `Choose files with a pattern such as '*.${extensionOf(probed[0].path) || 'csv'}', or set \`inputFormat\`.`,
  );
}

/** By the name's ending, and otherwise native. */
export function inferOutputFormat(path: string): Format {
  const extension = extensionOf(path);
  const name = BY_EXTENSION.get(extension) ?? (['txt', 'log'].includes(extension) ? 'text' : 'native');
  const separator = { tsv: '\t', psv: '|' }[extension];
  const gzip = /\.gz\/?$/i.test(path);
  if (gzip && (name === 'native' || name === 'parquet')) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `Only text formats can be gzipped. End ${path} in .csv.gz, .jsonl.gz or .txt.gz.`,
    );
  }
  return { name, options: { ...(typeof separator === 'string' && { separator }), ...(gzip && { gzip }) } };
}
