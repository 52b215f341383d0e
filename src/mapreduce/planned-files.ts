import { TsmrError } from '../common/errors';
import { type Format, type ReadContext, type ReadPlan, Replan } from '../formats/format';
import { readerOf } from '../formats/registry';
import { Column } from '../frame/column';
import { Frame } from '../frame/frame';
import { KeyVal } from '../frame/keyval';
import type { FileStatus } from '../storage/file-system';
import type { FileSection } from './input';

// Far more than any honest input needs. It stops a file that changes while it is read from looping for ever.
const MOST_REVISIONS = 200;

const ignore = (): void => undefined;
const UNHEARD: ReadContext = { task: 0, count: ignore, note: ignore, advance: ignore, skip: ignore };

/** A column that cannot be read throws only when it is touched, since the job may have no use for it. */
function keepReadable(chunk: KeyVal, deferred: Set<unknown>): KeyVal {
  const values = chunk.valueItems;
  if (!(values instanceof Frame)) return chunk.materialize();
  const vectors = values.vectors.map((column) => {
    try {
      return column.materialize();
    } catch (error) {
      if (!(error instanceof TsmrError)) throw error;
      deferred.add(error);
      return Column.lazy(column.type, column.length, () => {
        throw error;
      });
    }
  });
  return KeyVal.of(chunk.keyItems?.materialize() ?? null, new Frame(values.columns, vectors, values.numRows));
}

/** Files with their format's plan, which is revised when a task finds it wrong. */
export class PlannedFiles {
  private readonly revisions: unknown[] = [];
  plan!: ReadPlan;

  private constructor(
    readonly files: readonly FileStatus[],
    readonly format: Format,
    private readonly splitSize: number,
  ) {}

  static async of({ files, format }: FileSection, splitSize: number): Promise<PlannedFiles> {
    const planned = new PlannedFiles(files, format, splitSize);
    await planned.replan();
    return planned;
  }

  async revise(revision: unknown): Promise<void> {
    if (this.revisions.push(revision) > MOST_REVISIONS) {
      throw new TsmrError(
        'BAD_DATA',
        `The input with ${this.files[0].path} still reads differently after ${MOST_REVISIONS} passes. If it is being ` +
          'written, read a copy; otherwise name its column types with the `types` option.',
      );
    }
    await this.replan();
  }

  /** The first `rows` rows, of one file or of all, read on this thread. */
  async firstChunks(rows: number, only?: FileStatus): Promise<KeyVal[]> {
    const chunks: KeyVal[] = [];
    const deferred = new Set<unknown>();
    let wanted = rows;
    try {
      for (const piece of this.plan.pieces.filter(({ file }) => !only || file.path === only.path)) {
        const context = { ...UNHEARD, rowsWanted: wanted };
        for await (const chunk of readerOf(this.format).read(piece, this.plan.shared, context)) {
          chunks.push(keepReadable(chunk.slice(0, wanted), deferred));
          wanted -= chunk.length;
          if (wanted <= 0) return chunks;
        }
      }
      return chunks;
    } catch (error) {
      // A reader throws a column's error again when it is asked for more.
      if (deferred.has(error)) return chunks;
      if (!(error instanceof Replan)) throw error;
      await this.revise(error.revision);
      return this.firstChunks(rows, only);
    }
  }

  private async replan(): Promise<void> {
    const { files, format, splitSize, revisions } = this;
    this.plan = await readerOf(format).plan({ files, options: format.options, splitSize, revisions });
  }
}
