import { TsmrError } from '../../common/errors';
import type { FileStatus } from '../../storage/file-system';
import { openBytes } from './byte-stream';
import { extendsAscii } from './encoding';
import type { Source } from './source';

export interface Head {
  readonly source: Source;
  /** From `source.start` on. The last line may be incomplete. */
  readonly bytes: Buffer;
  readonly isWholeFile: boolean;
}

const GZIP = '1f8b08';
const UTF8_MARK = 'efbbbf';
const WIDE_MARKS = Object.entries({ fffe0000: 'utf-32le', '0000feff': 'utf-32be', fffe: 'utf-16le', feff: 'utf-16be' });
const FOREIGN_FILES = Object.entries({
  '504b0304': 'a zip archive or an Excel workbook',
  d0cf11e0: 'an Excel workbook',
  '28b52ffd': 'compressed with Zstandard',
  fd377a58: 'compressed with xz',
  '425a68393141': 'compressed with bzip2',
});

function startsWith(bytes: Buffer, hex: string): boolean {
  return bytes.toString('hex', 0, hex.length / 2) === hex;
}

async function readStart(file: FileStatus, source: Source, size: number): Promise<Buffer> {
  const stream = await openBytes(file, source, 0);
  try {
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, await stream.read(bytes));
  } finally {
    await stream.close();
  }
}

/** Finds how the file is stored, and reads about its first `size` bytes. A byte-order mark overrules `encoding`. */
export async function readHead(file: FileStatus, size: number, encoding?: string): Promise<Head> {
  let bytes = await readStart(file, { gzip: false, start: 0 }, Math.min(size, file.size));
  const gzip = startsWith(bytes, GZIP);
  if (gzip) bytes = await readStart(file, { gzip, start: 0 }, size);
  const foreign = FOREIGN_FILES.find(([mark]) => startsWith(bytes, mark));
  if (foreign) {
    throw new TsmrError('BAD_DATA', `${file.path} is ${foreign[1]}. Unpack it, or save it as text, plain or gzipped.`);
  }
  if (startsWith(bytes, UTF8_MARK)) {
    return { source: { gzip, start: 3 }, bytes: bytes.subarray(3), isWholeFile: bytes.length < size };
  }
  const named = WIDE_MARKS.find(([mark]) => startsWith(bytes, mark))?.[1] ?? encoding;
  const recode = named !== undefined && !extendsAscii(named);
  const source = recode ? { gzip, recodeFrom: named, start: 0 } : { gzip, encoding, start: 0 };
  if (recode) bytes = await readStart(file, source, size);
  return { source, bytes, isWholeFile: bytes.length < size };
}
