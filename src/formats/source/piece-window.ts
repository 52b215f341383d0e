import { TsmrError } from '../../common/errors';
import type { Piece, ReadContext } from '../format';
import { type ByteStream, openBytes } from './byte-stream';
import { CR, LF, lineNumberAt } from './line-number';
import { isSeekable, type Source } from './source';

export const MAX_LINE_BYTES = 32 * 1024 * 1024;
/** How far to read past a piece's end at first, to finish its last line. */
const OVERRUN_BYTES = 2048;

/**
 * Gives room for at least `size` bytes, and keeps the bytes of the room that it gave last.
 * A reader with kernels gives a view of their memory, so that nothing is copied.
 */
export type Room = (size: number) => Buffer;

export function lineTooLong(path: string, line: number): TsmrError {
  const problem = `the line is longer than the limit of ${MAX_LINE_BYTES >> 20} MB`;
  return new TsmrError('LIMIT', `${path}, line ${line}: ${problem}. Check that the file is text, and name its format.`);
}

function heapRoom(): Room {
  let room = Buffer.alloc(0);
  return (size) => {
    if (room.length < size) room = Buffer.concat([room], size);
    return room;
  };
}

function lineEndFrom(bytes: Buffer, from: number): number {
  const feed = bytes.indexOf(LF, from);
  const carriage = bytes.subarray(from, feed < 0 ? bytes.length : feed).indexOf(CR);
  return carriage < 0 ? feed : from + carriage;
}

/** The offset after the line end at `at`: LF, CRLF or CR. */
export function afterLineEnd(bytes: Buffer, at: number): number {
  return bytes[at] === CR && bytes[at + 1] === LF ? at + 2 : at + 1;
}

/** Slides over the lines that start in a piece. It always stands at the start of a line. */
export class PieceWindow {
  /** The file offset of the window's first byte. */
  offset: number;
  /** Lines that start here or later belong to the next piece. */
  readonly end: number;
  /** Whether the bytes of the last `fill` reach the end of the file. */
  atEndOfFile = false;
  private held = 0;
  private consumed = 0;
  private reported: number;

  private constructor(
    private readonly stream: ByteStream,
    private readonly piece: Piece,
    private readonly source: Source,
    private readonly room: Room,
    private readonly context: ReadContext | undefined,
    offset: number,
  ) {
    this.offset = offset;
    this.end = isSeekable(source) && piece.end < piece.file.size ? piece.end : Number.POSITIVE_INFINITY;
    this.reported = piece.start;
  }

  /** No line starts before `first`, which is the start of one. */
  static async open(
    piece: Piece,
    source: Source,
    { context, room = heapRoom(), first = source.start }: { context?: ReadContext; room?: Room; first?: number } = {},
  ): Promise<PieceWindow> {
    const offset = Math.max(first, piece.start - 1);
    const stream = await openBytes(piece.file, source, offset, context);
    const window = new PieceWindow(stream, piece, source, room, context, offset);
    try {
      if (piece.start > first) await window.skipLine();
    } catch (error) {
      await stream.close();
      throw error;
    }
    return window;
  }

  get isFinished(): boolean {
    return this.offset >= this.end || (this.atEndOfFile && this.consumed >= this.held);
  }

  /** The usual size for the next `fill`: `size`, or less near the end of the piece. */
  sizeUpTo(size: number): number {
    return Math.min(size, this.end - this.offset + OVERRUN_BYTES);
  }

  /** The size to try when a line did not fit. Refuses a line past the limit. */
  async widen(size: number): Promise<number> {
    if (size <= MAX_LINE_BYTES) return Math.min(4 * size, MAX_LINE_BYTES + 2);
    const { file } = this.piece;
    throw lineTooLong(file.path, await lineNumberAt(file, this.source, this.offset));
  }

  /** At least `size` bytes from `offset` on, unless the file ends first. They lie at the start of the room. */
  async fill(size: number): Promise<Buffer> {
    const room = this.room(Math.max(size, this.held));
    room.copyWithin(0, this.consumed, this.held);
    this.held -= this.consumed;
    this.consumed = 0;
    if (this.held < size && !this.atEndOfFile) {
      this.held += await this.stream.read(room.subarray(this.held, size));
      this.atEndOfFile = this.held < size;
      this.report(Math.min(this.stream.storedPosition, this.piece.end));
    }
    // Whether a line ends in CR or CRLF is not known until the next byte is.
    const undecided = !this.atEndOfFile && room[this.held - 1] === CR;
    return room.subarray(0, undecided ? this.held - 1 : this.held);
  }

  /** Moves on. The bytes of the last `fill` stay as they are until the next. */
  consume(count: number): void {
    const taken = Math.min(count, this.held - this.consumed);
    this.consumed += taken;
    this.offset += taken;
  }

  /** The offset in `bytes`, the last fill, of the first line that belongs to the next piece; -1 if there is none. */
  startOfNextPiece(bytes: Buffer): number {
    const last = this.end - 1 - this.offset;
    const lineEnd = last < bytes.length ? lineEndFrom(bytes, last) : -1;
    return lineEnd < 0 ? -1 : afterLineEnd(bytes, lineEnd);
  }

  /** Moves past the next line end, whatever comes before it. */
  async skipLine(): Promise<void> {
    for (let size = OVERRUN_BYTES; !this.isFinished; size = Math.min(4 * size, 256 * OVERRUN_BYTES)) {
      const bytes = await this.fill(size);
      const lineEnd = lineEndFrom(bytes, 0);
      this.consume(lineEnd < 0 ? bytes.length : afterLineEnd(bytes, lineEnd));
      if (lineEnd >= 0) return;
    }
  }

  async close(): Promise<void> {
    if (this.isFinished) this.report(this.piece.end);
    await this.stream.close();
  }

  private report(position: number): void {
    if (position <= this.reported) return;
    this.context?.advance(position - this.reported);
    this.reported = position;
  }
}
