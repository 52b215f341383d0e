import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import { concatFrames } from '../../frame/concat';
import { Frame, indexOfName } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import { boundedRuns } from '../batch-size';
import type { BatchWriter } from '../format';

/** A format whose file has one set of columns. */
export interface TableSink {
  /** Called at least once, always with the same columns. */
  write(frame: Frame): Promise<void>;
  finish(): Promise<void>;
}

/** Turns batches into frames of about `runBytes`. The batches in the first decide the columns. */
export class TableWriter implements BatchWriter {
  private gathered: Frame[] = [];
  private gatheredShare = 0;
  private names: readonly string[] | undefined;
  private empty: Frame | undefined;

  constructor(
    private readonly sink: TableSink,
    private readonly runBytes: number,
  ) {}

  async write(batch: KeyVal): Promise<void> {
    const frame = batch.toFrame();
    if (frame.numRows === 0) {
      if (batch.valueItems instanceof Frame) this.empty ??= frame.materialize();
      return;
    }
    for (const { run, share } of boundedRuns(KeyVal.of(null, frame), this.runBytes)) {
      this.gathered.push(run.valueItems as Frame);
      this.gatheredShare += share;
      if (this.gatheredShare >= 0.5) await this.flush();
    }
  }

  async finish(): Promise<void> {
    if (this.gathered.length > 0) await this.flush();
    else if (!this.names) await this.sink.write(this.empty ?? new Frame([], []));
    await this.sink.finish();
  }

  private flush(): Promise<void> {
    const frame = concatFrames(this.gathered);
    this.gathered = [];
    this.gatheredShare = 0;
    this.names ??= frame.columns;
    const names = this.names;
    const late = frame.columns.find((name) => indexOfName(names, name) < 0);
    if (late !== undefined) {
      throw new TsmrError(
        'BAD_DATA',
        `Column '${late}' first appears after the columns of the output file were fixed. ` +
          'Emit it from the start, with missing values, or write jsonl() or the native format.',
      );
    }
    const vectors = names.map(
      (name) => frame.vectors[indexOfName(frame.columns, name)] ?? Column.missing('number', frame.numRows),
    );
    return this.sink.write(new Frame(names, vectors, frame.numRows));
  }
}
