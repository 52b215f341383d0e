import { type Exported, instantiate, type KernelMemory, reserve } from '../../simd/loader';
import { afterLineEnd } from '../source/piece-window';
import type { Dialect } from './plan-types';

/** The functions are described in `simd/assembly/csv`. */
interface CsvKernels
  extends Exported<'INPUT' | 'MARGIN' | 'LINES' | 'ROWS' | 'PENDING' | 'VALUES' | 'CODES'>,
    Exported<'MOST_LINES' | 'MOST_FIELDS' | 'UNKNOWN_CODE' | 'rowCount' | 'sawQuotedLineEnd'> {
  readonly memory: KernelMemory;
  setDialect(separator: number, quote: number): void;
  scan(length: number, mostLines: number): number;
  countSoundLines(lineCount: number): number;
  forgetHeadings(): void;
  addHeading(length: number): void;
  collectRows(lineCount: number, width: number): number;
  padRow(row: number, fieldCount: number, width: number): void;
  dropRow(row: number): void;
  closeGaps(): void;
  readNumbers(field: number, mark: number): number;
  readTimes(field: number, order: number): number;
  readCodes(field: number, owner: number, count: number, arePending: boolean): number;
  forgetTexts(): void;
}

const MOST_IDLE = 2;
/** WebAssembly memory never shrinks, so a scanner that has met a huge line is not kept. */
const MOST_IDLE_BYTES = 48 * 1024 * 1024;
const idle: Scanner[] = [];

/** The kernels with their memory, and a view of the lines and rows that they last found. Offsets are into the input. */
export class Scanner {
  readonly kernels: CsvKernels = instantiate<CsvKernels>('csv');
  readonly unknownCode: number = this.kernels.UNKNOWN_CODE.value;
  /** All the memory, for the addresses that kernels hand back. */
  words!: Int32Array;
  input!: Buffer;
  pending!: Int32Array;
  values!: Float64Array;
  codes!: Int32Array;
  /** Whether the copies of one block's columns may be overwritten by those of the next. */
  reusesCopies = false;
  private copies = new ArrayBuffer(0);
  private copiedBytes = 0;
  private lines!: Int32Array;
  private rows!: Int32Array;
  private readonly base = this.kernels.INPUT.value;
  private readonly margin = this.kernels.MARGIN.value;
  private readonly mostLines = this.kernels.MOST_LINES.value;
  private readonly mostFields = this.kernels.MOST_FIELDS.value;

  private constructor() {
    this.grow(0);
  }

  /** A scanner that nothing else uses until it is released. */
  static take(): Scanner {
    return idle.pop() ?? new Scanner();
  }

  release(): void {
    this.reusesCopies = false;
    if (idle.length < MOST_IDLE && this.words.byteLength < MOST_IDLE_BYTES) idle.push(this);
  }

  readonly room = (size: number): Buffer => {
    if (this.input.length < size + this.margin) this.grow(size);
    return this.input;
  };

  use({ separator, quote }: Dialect, headings: readonly string[] = []): void {
    this.kernels.setDialect(separator.charCodeAt(0), quote?.charCodeAt(0) ?? -1);
    this.kernels.forgetTexts();
    this.kernels.forgetHeadings();
    for (const heading of headings) this.kernels.addHeading(this.room(heading.length).write(heading, 'latin1'));
  }

  /** Indexes the input, and returns the number of whole lines, no more than fit if each is filled up to `width`. */
  scan(length: number, width: number): number {
    this.copiedBytes = 0;
    return this.kernels.scan(length, Math.min(this.mostLines, Math.floor(this.mostFields / (width + 1))));
  }

  get rowCount(): number {
    return this.kernels.rowCount.value;
  }

  /** The first `count` of `values` or `codes`, out of the way of the next column's. */
  copyOf<Values extends Float64Array | Int32Array>(from: Values, count: number): Values {
    const Kind = from.constructor as new (source: unknown, offset?: number, length?: number) => Values;
    if (!this.reusesCopies) return new Kind(from.subarray(0, count));
    const bytes = 8 * count;
    if (this.copiedBytes + bytes > this.copies.byteLength)
      this.copies = new ArrayBuffer(2 * (this.copiedBytes + bytes));
    const copy = new Kind(this.copies, this.copiedBytes, count);
    copy.set(from.subarray(0, count));
    this.copiedBytes += bytes;
    return copy;
  }

  lineStart(line: number): number {
    return this.position(this.lines[line]) + 1;
  }

  lineEnd(line: number): number {
    return this.position(this.lines[line + 1]);
  }

  /** The offset after the first `lineCount` lines, and after the LF if the last one ends in CRLF. */
  lengthOf(lineCount: number, bytes: Buffer): number {
    return lineCount === 0 ? 0 : afterLineEnd(bytes, this.lineEnd(lineCount - 1));
  }

  fieldCount(line: number): number {
    return (this.lines[line + 1] - this.lines[line]) >> 2;
  }

  /** Where a field of a line starts; for one past the last, where the next line does. */
  lineFieldStart(line: number, field: number): number {
    return this.position(this.lines[line] + 4 * field) + 1;
  }

  /** Where a field of a row starts. It ends one byte before the next starts. */
  fieldStart(row: number, field: number): number {
    return this.position(this.rows[row] + 4 * field) + 1;
  }

  private position(entry: number): number {
    return this.words[entry >> 2] - this.base;
  }

  private grow(size: number): void {
    const { memory, LINES, ROWS, PENDING, VALUES, CODES } = this.kernels;
    reserve(memory, this.base + size + this.margin);
    this.words = new Int32Array(memory.buffer);
    this.input = Buffer.from(memory.buffer, this.base);
    this.lines = new Int32Array(memory.buffer, LINES.value);
    this.rows = new Int32Array(memory.buffer, ROWS.value);
    this.pending = new Int32Array(memory.buffer, PENDING.value);
    this.values = new Float64Array(memory.buffer, VALUES.value);
    this.codes = new Int32Array(memory.buffer, CODES.value);
  }
}
