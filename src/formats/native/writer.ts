import { Column as ArrowColumn, field, Table } from '@uwdata/flechette';
import { Column } from '../../frame/column';
import { type ColumnData, isAllMissing, missingData } from '../../frame/column-data';
import { concatKeyvals } from '../../frame/concat';
import { KeyVal } from '../../frame/keyval';
import { boundedRuns } from '../batch-size';
import type { BatchWriter, FormatWriter } from '../format';
import { ArrowOutput } from './arrow-output';
import { makeBatch } from './batches';
import { ENCODINGS, type Encoding } from './encodings';
import { columnsByField, type Header, type Layout, layoutOf, METADATA_KEY, VERSION } from './layout';
import { zonedType } from './zones';

const BATCH_BYTES = 1 << 20;
// Arrow takes a batch's length from its fields, so rows without columns need one.
const PLACEHOLDER_FIELD = 'row';

/** Batches of one layout, joined. */
interface Run {
  readonly layout: Layout;
  readonly signature: string;
  readonly length: number;
  readonly columns: Map<string, Column>;
}

interface Schema {
  readonly encodings: Map<string, Encoding>;
  readonly arrow: Table['schema'];
  readonly signature: string;
}

function runOf(batch: KeyVal): Run {
  const layout = layoutOf(batch);
  const columns = columnsByField(batch, layout);
  if (columns.size === 0) columns.set(PLACEHOLDER_FIELD, Column.missing('boolean', batch.length));
  return { layout, signature: JSON.stringify(layout), length: batch.length, columns };
}

const suits = (encoding: Encoding, data: ColumnData): boolean => encoding.holds(data) || isAllMissing(data);

function bestEncoding(parts: readonly ColumnData[]): string {
  const filled = parts.filter((data) => !isAllMissing(data));
  const names = Object.keys(ENCODINGS);
  if (filled.length > 0) return names.find((name) => filled.every((data) => ENCODINGS[name].holds(data))) as string;
  return parts[0].type === 'any' ? 'json' : (names.find((name) => ENCODINGS[name].type === parts[0].type) as string);
}

function schemaFor(runs: readonly Run[], sortedByKey: boolean): Schema {
  const fields = [...new Set(runs.flatMap((run) => [...run.columns.keys()]))];
  const parts = fields.map((name) => runs.flatMap((run) => run.columns.get(name)?.data ?? []));
  const names = parts.map(bestEncoding);
  const header: Header = { version: VERSION, sortedByKey, encodings: names, layout: runs[0].layout };
  return {
    encodings: new Map(fields.map((name, index) => [name, ENCODINGS[names[index]]])),
    arrow: {
      fields: fields.map((name, index) => field(name, zonedType(ENCODINGS[names[index]].arrowType, parts[index]))),
      metadata: new Map([[METADATA_KEY, JSON.stringify(header)]]),
    },
    signature: runs[0].signature,
  };
}

function fits({ encodings }: Schema, { columns }: Run): boolean {
  return [...columns].every(([name, { data }]) => encodings.has(name) && suits(encodings.get(name) as Encoding, data));
}

function tableOf(schema: Schema, { columns, length, signature }: Run): Table {
  const children = [...schema.encodings].map(([name, encoding]) => {
    const data = columns.get(name)?.data;
    const stored = data && !isAllMissing(data) ? data : missingData(encoding.type, length);
    return new ArrowColumn([makeBatch(encoding.arrowType, ...encoding.encode(stored))]);
  });
  const table = new Table(schema.arrow, children);
  if (signature !== schema.signature) table.batchMetadata = [new Map([[METADATA_KEY, signature]])];
  return table;
}

/** Gathers small batches and cuts large ones. What is gathered first decides the schema. */
class NativeWriter implements BatchWriter {
  private gathered: { signature: string; batches: KeyVal[] }[] = [];
  private gatheredShare = 0;
  private schema: Schema | undefined;
  private empty: KeyVal | undefined;

  constructor(
    private readonly output: ArrowOutput,
    private readonly sortedByKey: boolean,
  ) {}

  async write(given: KeyVal): Promise<void> {
    const batch = KeyVal.of(given.keyItems, given.valueItems);
    if (batch.length === 0) {
      this.empty ??= batch.materialize();
      return;
    }
    const signature = JSON.stringify(layoutOf(batch));
    for (const { run, share } of boundedRuns(batch, BATCH_BYTES)) {
      const last = this.gathered.at(-1);
      if (last?.signature === signature) last.batches.push(run);
      else this.gathered.push({ signature, batches: [run] });
      this.gatheredShare += share;
      if (this.gatheredShare >= 0.5) await this.flush();
    }
  }

  async finish(): Promise<void> {
    await this.flush();
    if (!this.schema) await this.begin([runOf(this.empty ?? KeyVal.empty())]);
    await this.output.finish();
  }

  private async begin(runs: readonly Run[]): Promise<Schema> {
    this.schema = schemaFor(runs, this.sortedByKey);
    await this.output.begin(tableOf(this.schema, { ...runs[0], length: 0, columns: new Map() }));
    return this.schema;
  }

  private async flush(): Promise<void> {
    const runs = this.gathered.map(({ batches }) => runOf(concatKeyvals(batches)));
    this.gathered = [];
    this.gatheredShare = 0;
    if (runs.length === 0) return;
    const current = this.schema;
    const schema = current && runs.every((run) => fits(current, run)) ? current : await this.begin(runs);
    for (const run of runs) await this.output.write(tableOf(schema, run));
  }
}

export const nativeWriter: FormatWriter = {
  extension: () => '.arrow',
  open: (file, _, { sortedByKey }) => new NativeWriter(new ArrowOutput(file), sortedByKey),
};
