import { KeyVal } from '../../frame/keyval';
import { type FormatReader, PASSED_OVER, type Piece, type ReadContext, Replan } from '../format';
import { isSeekable } from '../source/source';
import { startsInsideQuotes } from './align';
import { readBlocks } from './blocks';
import { ChunkMaker } from './chunks';
import { BadRow, describeFault, type Fault } from './faults';
import { excerpt } from './field-text';
import type { CsvOptions } from './options';
import type { CsvDetail, CsvShared, Revision } from './plan-types';
import type { RowListener } from './rows';
import { Scanner } from './scanner';

const EXAMPLES_A_PIECE = 5;

/** Tells the user of everything that is dropped, or refuses to drop it. */
class DropReport implements RowListener {
  private skipped = 0;
  private examples: Fault[] = [];

  constructor(
    private readonly piece: Piece<CsvDetail>,
    private readonly options: CsvOptions,
    private readonly context: ReadContext,
  ) {}

  onFiller(filler: string): void {
    this.context.count(PASSED_OVER, filler, 1);
  }

  onFault(fault: Fault): void {
    if (this.options.onBadRow !== 'skip') throw new BadRow(this.piece, fault);
    this.skipped++;
    // Within a chunk, faults are found column by column rather than in the order of the rows.
    this.examples = [...this.examples, fault].sort((a, b) => a.offset - b.offset).slice(0, EXAMPLES_A_PIECE);
  }

  onCutOff(text: string): void {
    this.context.note(`The last line of ${this.piece.file.path} is cut off, and was dropped: ${excerpt(text)}.`);
  }

  onUnnamed(): void {
    throw new Replan({ kind: 'unnamed' } satisfies Revision);
  }

  async finish(): Promise<void> {
    for (const fault of this.examples) this.context.skip(1, await describeFault(this.piece, fault));
    if (this.skipped > this.examples.length) this.context.skip(this.skipped - this.examples.length);
  }
}

/** A piece that was cut inside quotes sees nonsense, so it looks at its own start before it blames the file. */
async function explain(failure: unknown, piece: Piece<CsvDetail>): Promise<unknown> {
  if (failure instanceof BadRow) await failure.findLine();
  const { isAligned, source, firstRow } = piece.detail;
  const isGuess = !isAligned && isSeekable(source) && piece.start > firstRow;
  if (failure instanceof Replan || !isGuess || !(await startsInsideQuotes(piece))) return failure;
  return new Replan({ kind: 'cuts' } satisfies Revision);
}

async function* read(piece: Piece<CsvDetail>, shared: CsvShared, context: ReadContext): AsyncGenerator<KeyVal> {
  const scanner = Scanner.take();
  scanner.reusesCopies = context.keepsNoChunk ?? false;
  const report = new DropReport(piece, shared.options, context);
  const chunks = new ChunkMaker(scanner, piece, shared, report);
  let failure: unknown;
  try {
    for await (const block of readBlocks(piece, scanner, context)) {
      if (block.fault && block.endsOpen) report.onCutOff(scanner.input.toString('utf8', 0, block.length));
      else if (block.fault) report.onFault(block.fault);
      const frame = block.fault ? undefined : chunks.frameOf(block);
      if (frame) yield KeyVal.of(null, frame);
      chunks.expire();
      if (chunks.failure) break;
    }
  } catch (error) {
    failure = error;
  } finally {
    // This also runs when the consumer gives up because a column threw, and so completes that error in time.
    chunks.expire();
    scanner.release();
    failure = chunks.failure ?? failure;
    if (failure) failure = await explain(failure, piece);
  }
  if (failure) throw failure;
  await report.finish();
}

export const csvReader: FormatReader<CsvOptions, CsvShared, CsvDetail> = {
  // Tasks never plan, so they need not load the code for it.
  plan: (request) => (require('./plan') as typeof import('./plan')).planCsv(request),
  read,
};
