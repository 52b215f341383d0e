import { TsmrError } from '../../common/errors';
import type { FileStatus } from '../../storage/file-system';
import { type Head, readHead } from '../source/head';
import { CR, LF } from '../source/line-number';
import { lineTooLong, MAX_LINE_BYTES } from '../source/piece-window';
import { type FoundLayout, findLayout } from './layout';
import type { CsvOptions } from './options';
import type { CsvDetail } from './plan-types';
import { type SampleLine, sampleLines } from './sample';

const HEAD_BYTES = 32 * 1024;
const LATER_HEAD_BYTES = 4 * 1024;
const AMPLE_HEAD_BYTES = 1024 * 1024;
const LEAST_ROWS = 4;
/** This many files that start like an earlier one still add rows to the sample. */
const SAMPLED_REPEATS = 16;
const MOST_REMEMBERED = 8;
const HEADS_AT_ONCE = 16;

export interface FileStart {
  readonly detail: CsvDetail;
  readonly rows: readonly SampleLine[];
  readonly notes: readonly string[];
}

interface Known {
  readonly found: FoundLayout;
  readonly preamble: Buffer;
  readonly rowShape: string;
}

/** What tells files apart that have the same lines above their rows, or none. */
function rowShapeOf(bytes: Buffer, { layout, firstRow }: FoundLayout): string {
  const text = bytes.toString('latin1', firstRow, firstRow + LATER_HEAD_BYTES / 2);
  const hasDecimalComma = (layout.separator === ',' ? /"-?\d+,\d/ : /\d,\d/).test(text);
  const firstLine = layout.hasHeader ? '' : text.split(/[\r\n]/, 1)[0].replace(/[-+]?[\d.]+(e[-+]?\d+)?/gi, '0');
  return `${hasDecimalComma} ${firstLine}`;
}

/** Finds each file's layout. A file that starts like an earlier one costs one small read. */
export class LayoutFinder {
  private readonly known: Known[] = [];
  private repeats = 0;

  constructor(
    private readonly options: CsvOptions,
    private readonly keepsUnnamed: boolean,
  ) {}

  /** In order, with `undefined` for a file with nothing in it. Several heads are asked for at once, for networks. */
  async *findAll(files: readonly FileStatus[]): AsyncGenerator<[FileStatus, FileStart | undefined]> {
    for (let at = 0; at < files.length;) {
      const [latest] = this.known;
      const size = latest ? LATER_HEAD_BYTES + latest.preamble.length : HEAD_BYTES;
      const batch = files.slice(at, at + (latest ? HEADS_AT_ONCE : 1));
      const heads = await Promise.all(batch.map((file) => readHead(file, size, this.options.encoding)));
      for (const head of heads) yield [files[at], await this.find(files[at++], head, size)];
    }
  }

  private async find(file: FileStatus, firstHead: Head, firstSize: number): Promise<FileStart | undefined> {
    let [head, size] = [firstHead, firstSize];
    const { bytes } = head;
    const repeated = this.known.find(
      ({ found, preamble, rowShape }) =>
        preamble.equals(bytes.subarray(0, preamble.length)) && rowShapeOf(bytes, found) === rowShape,
    );
    if (repeated) return this.repeat(file, head, repeated.found);

    const request = { options: this.options, keepsUnnamed: this.keepsUnnamed, earlier: this.known[0]?.found.layout };
    let found = findLayout(file.path, head, request);
    // Long lines, or a long preamble, leave too few rows in the head to go by.
    while (!head.isWholeFile && size <= MAX_LINE_BYTES && !isSure(found, head)) {
      size *= 8;
      head = await readHead(file, Math.min(size, MAX_LINE_BYTES + 4), this.options.encoding);
      found = findLayout(file.path, head, request);
    }
    if (!found) return refuseUnlessBlank(file, head, this.options);
    const preamble = Buffer.from(head.bytes.subarray(0, found.firstRow));
    if (found.rows.length > 0) this.known.unshift({ found, preamble, rowShape: rowShapeOf(head.bytes, found) });
    this.known.length = Math.min(this.known.length, MOST_REMEMBERED);
    return { detail: detailOf(head, found), rows: found.rows, notes: found.notes };
  }

  private repeat(file: FileStatus, head: Head, found: FoundLayout): FileStart {
    const most = { lines: this.repeats++ < SAMPLED_REPEATS ? LEAST_ROWS : 0, cells: 0 };
    const rows = most.lines > 0 ? sampleLines(file.path, head, found.firstRow, found.layout, most) : [];
    return { detail: detailOf(head, found), rows, notes: [] };
  }
}

function detailOf({ source }: Head, { layout, firstRow }: FoundLayout): CsvDetail {
  return { source, layout, firstRow: source.start + firstRow, isAligned: false };
}

function isSure(found: FoundLayout | undefined, { bytes }: Head): boolean {
  if (!found || found.rows.length < LEAST_ROWS) return false;
  if (bytes.length >= AMPLE_HEAD_BYTES) return true;
  // If the head ends in a long line or one that does not fit, the rows so far may still be export details.
  const tail = bytes.subarray(-bytes.length >> 4);
  const last = found.rows[found.rows.length - 1];
  const fits = last.cells.length >= found.layout.leastFields && last.filled <= found.layout.mostFields;
  return (
    fits &&
    (tail.includes(LF) || tail.includes(CR)) &&
    (bytes.length > HEAD_BYTES / 2 || found.rows.length >= 8 * LEAST_ROWS)
  );
}

function refuseUnlessBlank(file: FileStatus, head: Head, { skipLines, quote = '"' }: CsvOptions): undefined {
  if (!head.isWholeFile && !/[\r\n]/.test(head.bytes.toString('latin1'))) throw lineTooLong(file.path, 1);
  if (head.isWholeFile && (skipLines || quote === null || !/\w/.test(head.bytes.toString('latin1')))) return undefined;
  throw new TsmrError(
    'BAD_DATA',
    `${file.path} has no whole row: its first line opens a quote that is never closed. If quotes are plain text in this file, set \`quote: null\`.`,
  );
}
