import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import type { ColumnData } from '../../frame/column-data';
import { Frame } from '../../frame/frame';
import { type Piece, Replan, usedTooLate } from '../format';
import { TimeReader } from '../time/time-reader';
import type { Block } from './blocks';
import { BadRow, type Fault } from './faults';
import { type FieldReader, fieldReader } from './field-reader';
import { fieldText, spelling } from './field-text';
import { markersOf } from './markers';
import type { CsvDetail, CsvShared } from './plan-types';
import { type RowListener, RowPicker } from './rows';
import type { Scanner } from './scanner';
import { badValue, type FieldRules, mayBeCutShort, readValue } from './values';

const sharedNames = new WeakMap<CsvShared, readonly string[]>();

/** The same array for every chunk, so that what is worked out from the names can be cached. */
export function columnNames(shared: CsvShared): readonly string[] {
  return sharedNames.getOrInsertComputed(shared, () => shared.columns.map((column) => column.name));
}

/** Makes a frame of each block of a piece, with columns that are parsed when first touched. */
export class ChunkMaker {
  /** What a column threw. The code that touched it may have caught it, so the reader throws it again. */
  failure: unknown;
  private current: Block | undefined;
  private readonly picker: RowPicker;
  private readonly times: TimeReader;
  /** For each column of the input, its field in this file. */
  private readonly fields: readonly (number | undefined)[];
  private readonly readers: (FieldReader | undefined)[] = [];

  constructor(
    private readonly scanner: Scanner,
    private readonly piece: Piece<CsvDetail>,
    private readonly shared: CsvShared,
    private readonly listener: RowListener,
  ) {
    const fieldOf = new Map(piece.detail.layout.names.map((name, field) => [name, field]));
    this.fields = shared.columns.map(({ name }) => fieldOf.get(name));
    this.times = new TimeReader(shared.options, shared.dateOrder);
    const startsWithText = shared.columns[this.fields.indexOf(0)].type === 'text';
    this.picker = new RowPicker(scanner, piece.detail, startsWithText, listener);
  }

  /** `undefined` if the block has no rows. */
  frameOf(block: Block): Frame | undefined {
    const { scanner, shared } = this;
    this.current = block;
    if (this.picker.pick(block) > 0 && block.endsOpen) this.dropCutOffRow(block);
    const parsed = shared.options.onBadRow === 'skip' ? this.dropBadRows(block) : [];
    const { rowCount } = scanner;
    if (rowCount === 0) return undefined;
    const vectors = shared.columns.map(({ type }, index) => {
      if (this.fields[index] === undefined) return Column.missing(type, rowCount);
      return Column.lazy(type, rowCount, () => parsed[index] ?? this.touch(block, index, rowCount));
    });
    return new Frame(columnNames(shared), vectors, rowCount);
  }

  /** Call before the scanner moves on. */
  expire(): void {
    this.current = undefined;
  }

  private touch(block: Block, index: number, rowCount: number): ColumnData {
    if (block !== this.current) throw usedTooLate(this.shared.columns[index].name);
    try {
      return this.readerOf(index)(rowCount, (row, doubt) => {
        throw doubt ?? new BadRow(this.piece, this.faultAt(block, index, row));
      });
    } catch (error) {
      this.failure ??= error;
      throw error;
    }
  }

  private rulesOf(index: number): FieldRules {
    const { shared, times } = this;
    const column = shared.columns[index];
    const style = this.piece.detail.layout.styles[this.fields[index] as number];
    return { column, style, markers: markersOf(shared.options, column.name), shared, times };
  }

  private readerOf(index: number): FieldReader {
    this.readers[index] ??= fieldReader(
      this.scanner,
      this.fields[index] as number,
      this.piece.detail,
      this.rulesOf(index),
    );
    return this.readers[index];
  }

  private spelledBetween(row: number, firstField: number, lastField: number): string {
    const { scanner } = this;
    const end = scanner.fieldStart(row, lastField + 1) - 1;
    return spelling(scanner.input, scanner.fieldStart(row, firstField), end, this.piece.detail.source.encoding);
  }

  private textAt(row: number, field: number): string {
    return fieldText(this.spelledBetween(row, field, field), this.piece.detail.layout.quote).trim();
  }

  private faultAt(block: Block, index: number, row: number): Fault {
    const field = this.fields[index] as number;
    return badValue(this.textAt(row, field), this.rulesOf(index), block.offset + this.scanner.fieldStart(row, field));
  }

  /** A last line with all its fields may still stop in the middle of a value, as in `1.5e`. */
  private dropCutOffRow(block: Block): void {
    const { scanner } = this;
    const row = scanner.rowCount - 1;
    const field = this.piece.detail.layout.names.length - 1;
    const rules = this.rulesOf(this.fields.indexOf(field));
    if (rules.column.type === 'text' || scanner.fieldStart(row, 0) !== scanner.lineStart(block.lineCount - 1)) return;
    const text = this.textAt(row, field);
    if (!mayBeCutShort(text, rules.column) || isReadable(text, rules)) return;
    this.listener.onCutOff(this.spelledBetween(row, 0, field));
    scanner.kernels.dropRow(row);
    scanner.kernels.closeGaps();
  }

  /** Parses every column that can be bad, so that all columns lose the same rows. Returns what is still good to use. */
  private dropBadRows(block: Block): (ColumnData | undefined)[] {
    const { scanner, shared } = this;
    const faults = new Map<number, Fault>();
    const parsed = shared.columns.map(({ type }, index) => {
      if (type === 'text' || this.fields[index] === undefined) return undefined;
      let isWhole = true;
      const data = this.readerOf(index)(scanner.rowCount, (row, doubt) => {
        if (doubt instanceof Replan) throw doubt;
        // An ambiguous date is refused only if its row stays and its column is used.
        if (doubt) isWhole = false;
        else if (!faults.has(row)) faults.set(row, this.faultAt(block, index, row));
      });
      return isWhole ? data : undefined;
    });
    if (faults.size === 0) return parsed;
    for (const [row, fault] of faults) {
      this.listener.onFault(fault);
      scanner.kernels.dropRow(row);
    }
    scanner.kernels.closeGaps();
    return [];
  }
}

/** A value that calls for a new plan or an option is left for the column to report, if it is ever touched. */
function isReadable(text: string, rules: FieldRules): boolean {
  try {
    return readValue(text, rules) !== undefined;
  } catch (error) {
    if (error instanceof Replan || error instanceof TsmrError) return true;
    throw error;
  }
}
