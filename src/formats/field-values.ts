import { type ColumnData, inZone, MISSING_CODE } from '../frame/column-data';
import type { Frame } from '../frame/frame';
import { rowNumbers } from '../frame/sort-numbers';
import { BadRow, describeFault, type Fault } from './csv/faults';
import { markersOf } from './csv/markers';
import type { CsvShared } from './csv/plan-types';
import { type FieldRules, readValue } from './csv/values';
import type { Piece, ReadContext } from './format';
import type { Source } from './source/source';
import { TimeReader } from './time/time-reader';

const EXAMPLES_A_PIECE = 3;

export function rulesOf(shared: CsvShared): FieldRules[] {
  const times = new TimeReader(shared.options, shared.dateOrder);
  const style = { decimal: '.', groupsThousands: false } as const;
  return shared.columns.map((column) => ({
    column,
    style,
    markers: markersOf(shared.options, column.name),
    shared,
    times,
  }));
}

/** From what `readValue` gave for each row. */
export function valueData({ column: { type }, markers, times }: FieldRules, values: Float64Array): ColumnData {
  if (type === 'boolean') {
    const flags = new Int8Array(values.length);
    for (let row = 0; row < flags.length; row++) flags[row] = Number.isNaN(values[row]) ? MISSING_CODE : values[row];
    return { type, values: flags };
  }
  for (const marker of type === 'number' ? markers.numbers : []) {
    for (let row = 0; row < values.length; row++) if (values[row] === marker) values[row] = Number.NaN;
  }
  return inZone({ type: type as 'number' | 'time', values }, times.zoneName);
}

/** For rows that are codes into `texts`, each of which is read once. */
export function readCodedValues(
  codes: Int32Array,
  texts: readonly string[],
  rules: FieldRules,
  onBad: (row: number, text: string) => void,
): ColumnData {
  const read = texts.map((text) => readValue(text, rules));
  const values = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    const value = codes[row] < 0 ? Number.NaN : read[codes[row]];
    if (value === undefined) onBad(row, texts[codes[row]]);
    else values[row] = value;
  }
  return valueData(rules, values);
}

/** Refuses a bad row, or with `onBadRow: 'skip'` counts it and keeps a few examples. */
export class RowFaults {
  private count = 0;
  private readonly examples: Fault[] = [];
  private readonly rows = new Set<number>();

  constructor(
    private readonly piece: Piece<{ readonly source: Source }>,
    readonly skips: boolean,
  ) {}

  /** `fault` is asked for only if it will be shown. `row` is that of the current chunk, if the row is in it. */
  add(fault: () => Fault, row?: number): void {
    if (!this.skips) throw new BadRow(this.piece, fault());
    if (row !== undefined && this.rows.size === this.rows.add(row).size) return;
    if (this.count++ < EXAMPLES_A_PIECE) this.examples.push(fault());
  }

  /** When skipping, every column that can be bad is parsed now, so that all columns lose the same rows. */
  withoutBadRows(frame: Frame): Frame {
    if (!this.skips) return frame;
    for (const column of frame.vectors) if (column.type !== 'text' && column.type !== 'any') column.materialize();
    const kept =
      this.rows.size > 0 ? frame.take(rowNumbers(frame.numRows).filter((row) => !this.rows.has(row))) : frame;
    this.rows.clear();
    return kept;
  }

  async report(context: ReadContext): Promise<void> {
    for (const fault of this.examples) context.skip(1, await describeFault(this.piece, fault));
    if (this.count > this.examples.length) context.skip(this.count - this.examples.length);
  }
}

/** Puts the line number into an error about a bad row. */
export async function withLine(error: unknown): Promise<unknown> {
  if (error instanceof BadRow) await error.findLine();
  return error;
}
