// Lays columns out for the kernel that spells rows. `simd/assembly/spell` describes the layout.
import type { Column } from '../../frame/column';
import { type AnyData, type ColumnData, MISSING_CODE, type TextData } from '../../frame/column-data';
import { heap, setPiece } from './spell-kernels';
import { needsOf, type Style } from './style';

const Kind = { codes: 0, number: 1, time: 2 } as const;
const PIECE_BYTES = 8;
const COLUMN_BYTES = 24;
const GAP = 16;
/** The most that a number or a time takes, with its quotes. */
const LONGEST_DIGITS = 36;

/** A column in the kernel's memory. */
interface Cells {
  readonly kind: number;
  readonly values: number;
  readonly pieces: number;
  readonly quote: string;
}

/** A code for each row that is its own number, or missing. */
function ownCodes(length: number, isMissing: (row: number) => boolean): Int32Array {
  const codes = new Int32Array(length);
  for (let row = 0; row < length; row++) codes[row] = isMissing(row) ? MISSING_CODE : row;
  return codes;
}

/** Values of any type as their texts, with `null` for missing. */
interface Spelled {
  readonly type: 'spelled';
  readonly values: readonly (string | null)[];
}

/** Copies columns into the kernel's memory. */
class Placer {
  private readonly needs: number;
  private readonly numberPieces: number;

  constructor(private readonly style: Style) {
    this.needs = heap.place(needsOf(style));
    this.numberPieces = this.piecesOf([style.infinity, `-${style.infinity}`]);
  }

  cellsOf(data: Exclude<ColumnData, AnyData> | Spelled): Cells {
    const { style } = this;
    if (data.type === 'text') return this.textCells(data);
    if (data.type === 'boolean') return this.codedCells(new Int32Array(data.values), this.piecesOf(['false', 'true']));
    if (data.type === 'spelled') {
      const pieces = this.piecesOf(data.values.map((value) => value ?? ''));
      return this.codedCells(
        ownCodes(data.values.length, (row) => data.values[row] === null),
        pieces,
      );
    }
    const quote = data.type === 'time' ? style.timeQuote : style.numberQuote;
    return { kind: Kind[data.type], values: heap.place(data.values), pieces: this.numberPieces, quote };
  }

  private codedCells(codes: Int32Array, pieces: number): Cells {
    return { kind: Kind.codes, values: heap.place(codes), pieces, quote: this.style.textQuote };
  }

  /** The piece for a missing value, and after it room for `count`, the first of which are these texts. */
  private piecesOf(texts: readonly string[], count = texts.length): number {
    const pieces = heap.allot(PIECE_BYTES * (count + 1));
    setPiece(pieces, this.style.missing);
    for (const [index, text] of texts.entries()) setPiece(pieces + PIECE_BYTES * (index + 1), text);
    return pieces;
  }

  private textCells({ values, dictionary }: TextData): Cells {
    // A few rows of a long column share all of its dictionary.
    const isShort = dictionary.length <= values.length && dictionary.byteLength <= 64 * values.length;
    const texts = isShort ? dictionary : dictionary.pick(values);
    const codes = isShort ? values : ownCodes(values.length, (row) => values[row] < 0);
    const bytes = heap.place(texts.bytes.subarray(0, texts.offsets[texts.length]));
    const offsets = heap.place(texts.offsets.subarray(0, texts.length + 1));
    const pieces = this.piecesOf([], texts.length);
    const pending = heap.allot(4 * texts.length);
    const left = heap.kernels.judgeTexts(bytes, offsets, texts.length, this.needs, pieces + PIECE_BYTES, pending);
    // Only what the rows use, since a style may refuse a text.
    const used = isShort && left > 0 ? usedCodes(values, texts.length) : null;
    for (let at = 0; at < left; at++) {
      const code = heap.words[(pending >>> 2) + at];
      const isUsed = used ? used[code + 1] : codes[code] >= 0;
      if (isUsed) setPiece(pieces + PIECE_BYTES * (code + 1), this.style.text(texts.at(code)));
    }
    return this.codedCells(codes, pieces);
  }
}

/** A flag for missing, and then one for each code. */
function usedCodes(codes: Int32Array, count: number): Uint8Array {
  const used = new Uint8Array(count + 1);
  for (let row = 0; row < codes.length; row++) used[codes[row] + 1] = 1;
  return used;
}

/**
 * Rows as UTF-8, which lasts until the next call. `gaps` is what stands before each cell, and last what ends a row.
 * `blank` goes first in a row with no values, where a reader would take the bare separators for an empty line.
 */
export function spellRows(
  columns: readonly Column[],
  length: number,
  gaps: readonly string[],
  style: Style,
  blank = '',
): Buffer {
  // A value's own `toJSON` may spell rows too, so it runs before the memory is taken.
  const parts = columns.map(({ data }) =>
    data.type === 'any'
      ? { type: 'spelled' as const, values: data.values.map((value) => (value === null ? null : style.other(value))) }
      : data,
  );
  heap.clear();
  const placer = new Placer(style);
  const cells = parts.map((data) => placer.cellsOf(data));
  const start = heap.allot(COLUMN_BYTES * cells.length + 2 * PIECE_BYTES);
  const longestNumber = Math.max(LONGEST_DIGITS, Buffer.byteLength(style.missing));
  let size = length * Buffer.byteLength(gaps.join('') + blank);
  cells.forEach(({ kind, values, pieces, quote }, index) => {
    const column = start + COLUMN_BYTES * index;
    heap.words.set([kind, values, pieces, quote.charCodeAt(0)], column >>> 2);
    setPiece(column + GAP, gaps[index]);
    size += kind === Kind.codes ? heap.kernels.sizeOfCodes(values, length, pieces) : length * longestNumber;
  });
  const end = start + COLUMN_BYTES * cells.length;
  setPiece(end, gaps[cells.length]);
  setPiece(end + PIECE_BYTES, blank);
  const out = heap.allot(size);
  return heap.bytes.subarray(
    out,
    heap.kernels.spellRows(start, cells.length, length, style.decimalMark.charCodeAt(0), out) >>> 0,
  );
}

export const separatedBy = (separator: string, columns: number): string[] =>
  Array.from({ length: columns + 1 }, (_, index) => (index === columns ? '\n' : index === 0 ? '' : separator));
