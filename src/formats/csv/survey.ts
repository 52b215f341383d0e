// Searches the whole input for what its first rows left open. Runs only after a task has needed the answer.

import type { Piece } from '../format';
import type { DateOrderEvidence } from '../time/date-order';
import { readBlocks } from './blocks';
import type { ColumnEvidence } from './column-evidence';
import { fieldText, spelling } from './field-text';
import type { CsvDetail } from './plan-types';
import { RowPicker } from './rows';
import { Scanner } from './scanner';

const ENOUGH_VALUES = 200;
/** Enough to hold a date's day and month. */
const COMPARED_BYTES = 10;
const SPACE = 32;
const SILENT = { onFiller(): void {}, onFault(): void {}, onCutOff(): void {}, onUnnamed(): void {} };

/** Hands over the field of each row, except where it starts like the one before, until `take` has had enough. */
function visitChanges(scanner: Scanner, field: number, detail: CsvDetail, take: (text: string) => boolean): void {
  const { input, rowCount } = scanner;
  let [lastStart, lastLength] = [0, -1];
  for (let row = 0; row < rowCount; row++) {
    let start = scanner.fieldStart(row, field);
    const end = scanner.fieldStart(row, field + 1) - 1;
    while (start < end && input[start] <= SPACE) start++;
    const length = Math.min(end - start, COMPARED_BYTES);
    let same = 0;
    while (same < length && input[start + same] === input[lastStart + same]) same++;
    if (same === length && length === lastLength) continue;
    [lastStart, lastLength] = [start, length];
    if (!take(fieldText(spelling(input, start, end, detail.source.encoding), detail.layout.quote).trim())) return;
  }
}

/** Adds values to the columns that have none yet, and dates to `dates` until their order is known. */
export async function survey(
  files: readonly Piece<CsvDetail>[],
  openColumns: readonly ColumnEvidence[],
  timeColumns: readonly ColumnEvidence[],
  dates: DateOrderEvidence,
): Promise<void> {
  const isOpen = new Set(openColumns);
  const wantsMore = (column: ColumnEvidence): boolean => {
    if (isOpen.has(column) && column.count < ENOUGH_VALUES) return true;
    return column.holdsTimes && (dates.order === undefined || (dates.order === 'none' && !isOpen.has(column)));
  };
  const columns = [...openColumns, ...timeColumns];
  const scanner = Scanner.take();
  try {
    for (const file of files) {
      const { detail } = file;
      const fieldOf = new Map(detail.layout.names.map((name, field) => [name, field]));
      const wanted = (): ColumnEvidence[] => columns.filter((column) => fieldOf.has(column.name) && wantsMore(column));
      if (wanted().length === 0) continue;
      const picker = new RowPicker(scanner, detail, true, SILENT);
      for await (const block of readBlocks(file, scanner)) {
        picker.pick(block);
        for (const column of wanted()) {
          visitChanges(scanner, fieldOf.get(column.name) as number, detail, (text) => {
            if (isOpen.has(column)) column.add(text);
            else dates.add(text);
            return wantsMore(column);
          });
        }
        if (wanted().length === 0) break;
      }
    }
  } finally {
    scanner.release();
  }
}
