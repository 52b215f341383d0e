// Decides about the lines that the kernels doubt: blank ones, comments, repeated headers, too few or too many fields.

import type { Block } from './blocks';
import type { Fault } from './faults';
import { excerpt, fieldText, isPlaceholder, spelling, unpadded } from './field-text';
import type { CsvDetail } from './plan-types';
import type { Scanner } from './scanner';

/** Lines that hold no data, and are passed over with a note. */
export type Filler = 'rows with nothing but separators' | 'comment lines' | 'repeated header lines';

export interface RowListener {
  onFiller(filler: Filler): void;
  onFault(fault: Fault): void;
  onCutOff(text: string): void;
  /** A row has something in a column that was left out for being empty and unnamed. */
  onUnnamed(): void;
}

const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const withoutDigits = (text: string): string => text.replace(/\d+/g, '');

export class RowPicker {
  private readonly width: number;
  /** The titles of joined files differ in dates and serial numbers. */
  private readonly titleShapes: ReadonlySet<string>;

  constructor(
    private readonly scanner: Scanner,
    private readonly detail: CsvDetail,
    private readonly startsWithText: boolean,
    private readonly listener: RowListener,
  ) {
    this.width = detail.layout.names.length;
    this.titleShapes = new Set(detail.layout.headings.map(withoutDigits));
  }

  /** Leaves the block's rows in the scanner, and returns their number. */
  pick(block: Block): number {
    const { scanner } = this;
    const doubted = scanner.kernels.collectRows(block.lineCount, this.width);
    for (let index = 0; index < doubted; index++) {
      const row = scanner.pending[2 * index];
      if (!this.keeps(block, row, scanner.pending[2 * index + 1])) scanner.kernels.dropRow(row);
    }
    if (doubted > 0) scanner.kernels.closeGaps();
    return scanner.rowCount;
  }

  private keeps(block: Block, row: number, line: number): boolean {
    const { scanner, width, listener } = this;
    const { layout, source } = this.detail;
    const [start, end] = [scanner.lineStart(line), scanner.lineEnd(line)];
    const bytes = scanner.input.toString('latin1', start, end).replace(BYTE_ORDER_MARK, '');
    let count = scanner.fieldCount(line);
    const fieldAt = (field: number): string =>
      spelling(
        scanner.input,
        scanner.lineFieldStart(line, field),
        scanner.lineFieldStart(line, field + 1) - 1,
        source.encoding,
      );
    let filled = count;
    while (filled > 0 && unpadded(fieldAt(filled - 1)) === '') filled--;
    if (filled === 0) {
      if (count > 1) listener.onFiller('rows with nothing but separators');
      return false;
    }
    while (filled > width && fieldText(fieldAt(filled - 1), layout.quote) === '') filled--;
    if (layout.separator === ' ') count = filled;
    const fits = count >= layout.leastFields && filled <= width;

    const filler = this.fillerOf(bytes, fits && count >= width, fieldAt(0));
    if (filler) listener.onFiller(filler);
    else if (fits) {
      if (count < width) scanner.kernels.padRow(row, count, width);
      return true;
    } else if (filled > width && filled <= layout.mostFields) listener.onUnnamed();
    else {
      const text = spelling(scanner.input, start, end, source.encoding);
      if (count < width && block.endsOpen && line === block.lineCount - 1) listener.onCutOff(text);
      else listener.onFault(this.wrongWidth(block.offset + start, count, text));
    }
    return false;
  }

  private fillerOf(bytes: string, fits: boolean, first: string): Filler | undefined {
    // In a lone column of text, a line like the header may well be a value.
    const isHeading = this.detail.layout.headings.includes(bytes) && !(this.width === 1 && this.startsWithText);
    if (isHeading || (!fits && /[a-z]/i.test(bytes) && this.titleShapes.has(withoutDigits(bytes)))) {
      return 'repeated header lines';
    }
    if (!bytes.startsWith('#') || isPlaceholder(first.trim())) return undefined;
    return fits && this.startsWithText && !/^#+\s/.test(bytes) ? undefined : 'comment lines';
  }

  private wrongWidth(offset: number, count: number, text: string): Fault {
    const { names } = this.detail.layout;
    const problem = `the row has ${count} ${count === 1 ? 'field' : 'fields'} instead of ${names.length}: ${excerpt(text)}`;
    if (count > names.length) return { offset, problem, advice: 'Check `separator` and `quote`.' };
    return { offset, column: names[count], problem, advice: '`padShortRows` fills it up with missing values.' };
  }
}
