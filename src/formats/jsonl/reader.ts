import { Column } from '../../frame/column';
import type { ColumnData } from '../../frame/column-data';
import { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import { excerpt } from '../csv/field-text';
import { badValue, type FieldRules } from '../csv/values';
import { RowFaults, rulesOf, withLine } from '../field-values';
import { type FormatReader, type Piece, type ReadContext, Replan, usedTooLate } from '../format';
import { type Chunk, chunksOf, type JsonlDetail } from './chunks';
import { type ColumnReader, columnReader } from './columns';
import type { JsonlOptions } from './options';
import { BARE_KEY, type JsonlShared, type JsonlTable, type NewFields } from './plan-types';
import { type Field, Kind } from './scanner';

const LEAST_BLOCK_BYTES = 1 << 18;
const MOST_BLOCK_BYTES = 1 << 22;
/** Each column of a chunk has a fixed cost, so wide lines are read in larger blocks. */
const BYTES_A_FIELD = 1 << 11;

/** Makes a frame of each chunk of a piece, with columns that are parsed when first touched. */
class FrameMaker {
  /** What a column threw. The code that touched it may have caught it, so the reader throws it again. */
  failure: unknown;
  current: Chunk | undefined;
  private readonly names: readonly string[];
  private readonly rules: FieldRules[];
  private readonly readers: ColumnReader[] = [];

  constructor(
    private readonly table: JsonlTable,
    private readonly faults: RowFaults,
  ) {
    this.rules = rulesOf(table.rules);
    this.names = table.rules.columns.map(({ name }) => name);
  }

  frameOf(chunk: Chunk): Frame {
    const { fields, rowCount } = chunk.scanner;
    this.current = chunk;
    const vectors = this.table.fields.map(({ key, isAny }, index) => {
      const type = isAny ? 'any' : this.rules[index].column.type;
      const field = fields.get(key);
      return field
        ? Column.lazy(type, rowCount, () => this.touch(chunk, field, index))
        : Column.missing(type, rowCount);
    });
    return this.faults.withoutBadRows(new Frame(this.names, vectors, rowCount));
  }

  private touch(chunk: Chunk, field: Field, index: number): ColumnData {
    if (chunk !== this.current) throw usedTooLate(this.names[index]);
    const { scanner, offset } = chunk;
    const rules = this.rules[index];
    try {
      this.readers[index] ??= columnReader(scanner, field, rules, this.table.fields[index].isAny);
      return this.readers[index]((row, text) =>
        this.faults.add(() => badValue(text, rules, offset + scanner.startOf(field, row)), row),
      );
    } catch (error) {
      this.failure ??= error;
      throw error;
    }
  }
}

async function* readTable(
  piece: Piece<JsonlDetail>,
  options: JsonlOptions,
  table: JsonlTable,
  faults: RowFaults,
  context: ReadContext,
): AsyncGenerator<KeyVal> {
  const takes = new Map<string, number>(table.parents.map((key) => [key, Kind.nothing]));
  for (const field of table.fields) takes.set(field.key, field.takes);
  const isSurprise = (key: string, kinds: number): boolean => (kinds & ~(takes.get(key) ?? 0)) !== 0;
  const isBare = table.fields.length === 1 && table.fields[0].key === BARE_KEY;
  const maker = new FrameMaker(table, faults);
  const blockSize = Math.min(Math.max(LEAST_BLOCK_BYTES, BYTES_A_FIELD * table.fields.length), MOST_BLOCK_BYTES);
  let checkedChanges = -1;
  try {
    for await (const chunk of chunksOf(piece, options, { context, blockSize })) {
      const { scanner } = chunk;
      for (const { cutOff, fault } of chunk.badLines) {
        if (cutOff === null) faults.add(fault);
        else context.note(`The last line of ${piece.file.path} is cut off, and was dropped: ${excerpt(cutOff)}.`);
      }
      const changes = scanner.kernels.kindChanges.value;
      if (
        changes !== checkedChanges &&
        [...scanner.fields.values()].some((field) => isSurprise(field.key, scanner.kindsOf(field)))
      ) {
        // Looking through the whole piece finds its other surprises too, and saves a new start for each.
        const found = await (require('./survey') as typeof import('./survey')).survey(piece, options, 'all');
        throw new Replan({
          kind: 'fields',
          found: found.filter(({ key, kinds }) => isSurprise(key, kinds)),
        } satisfies NewFields);
      }
      checkedChanges = changes;
      const frame = maker.frameOf(chunk);
      if (frame.numRows > 0) yield KeyVal.of(null, isBare ? frame.vectors[0] : frame);
      maker.current = undefined;
      if (maker.failure) throw maker.failure;
    }
  } finally {
    // This also runs when the consumer gives up because a column threw, and so completes that error in time.
    maker.current = undefined;
    await withLine(maker.failure);
  }
}

export const jsonlReader: FormatReader<JsonlOptions, JsonlShared, JsonlDetail> = {
  findsColumnsLate: true,
  // Tasks never plan, so they need not load the code for it.
  plan: (request) => (require('./plan') as typeof import('./plan')).planJsonl(request),

  async *read(piece, { options, table }, context) {
    const faults = new RowFaults(piece, options.onBadRow === 'skip');
    try {
      if (table) yield* readTable(piece, options, table, faults, context);
      else yield* (require('./pairs') as typeof import('./pairs')).readPairs(piece, faults, context);
    } catch (error) {
      throw await withLine(error);
    }
    await faults.report(context);
  },
};
