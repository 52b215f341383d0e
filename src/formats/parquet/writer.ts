import type { SchemaElement } from 'hyparquet-writer' with { 'resolution-mode': 'import' };
import { TsmrError } from '../../common/errors';
import type { Column } from '../../frame/column';
import { type ColumnType, isAllMissing } from '../../frame/column-data';
import type { Frame } from '../../frame/frame';
import type { FileWriter } from '../../storage/file-system';
import type { FormatWriter } from '../format';
import { timeToTicks } from '../int64';
import { cellJson } from '../output/cell-json';
import { type TableSink, TableWriter } from '../output/table-writer';

type Library = typeof import('hyparquet-writer', { with: { 'resolution-mode': 'import' }});
const { ByteWriter, ParquetWriter } = require('hyparquet-writer') as Library;

const ROW_GROUP_BYTES = 16 << 20;

const ELEMENTS: Record<ColumnType, Partial<SchemaElement>> = {
  number: { type: 'DOUBLE' },
  time: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MICROS' } },
  boolean: { type: 'BOOLEAN' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  any: { type: 'BYTE_ARRAY', converted_type: 'JSON', logical_type: { type: 'JSON' } },
};

function cellsOf(name: string, column: Column, type: ColumnType): unknown[] | Float64Array {
  const { data } = column;
  if (type === 'any') return column.toArray().map((cell) => JSON.parse(cellJson(cell)));
  if (type !== data.type && !isAllMissing(data)) {
    throw new TsmrError(
      'BAD_DATA',
      `Column '${name}' changes from ${type} to ${data.type}, and a Parquet file has one type for it. ` +
        'Emit one type from the start, or write jsonl() or the native format.',
    );
  }
  if (data.type === 'time')
    return Array.from(data.values, (time) => (Number.isNaN(time) ? null : timeToTicks(time, 1000n)));
  return data.type === 'number' && !data.values.some(Number.isNaN) ? data.values : column.toArray();
}

class ParquetSink implements TableSink {
  private readonly bytes = new ByteWriter();
  private parquet: InstanceType<typeof ParquetWriter> | undefined;
  private types: ColumnType[] = [];

  constructor(private readonly file: FileWriter) {}

  async write({ columns, vectors, numRows }: Frame): Promise<void> {
    if (columns.length === 0) return;
    if (!this.parquet) {
      this.types = vectors.map(({ type }) => type);
      const fields = columns.map(
        (name, index): SchemaElement => ({ name, repetition_type: 'OPTIONAL', ...ELEMENTS[this.types[index]] }),
      );
      const schema = [{ name: 'root', num_children: fields.length }, ...fields];
      this.parquet = new ParquetWriter({ writer: this.bytes, schema });
    }
    if (numRows === 0) return;
    const columnData = columns.map((name, index) => ({ name, data: cellsOf(name, vectors[index], this.types[index]) }));
    await this.parquet.write({ columnData, rowGroupSize: numRows });
    await this.flush();
  }

  async finish(): Promise<void> {
    await this.parquet?.finish();
    await this.flush();
  }

  private async flush(): Promise<void> {
    await this.file.write(this.bytes.getBytes());
    this.bytes.index = 0;
  }
}

export const parquetWriter: FormatWriter = {
  extension: () => '.parquet',
  open: (file) => new TableWriter(new ParquetSink(file), ROW_GROUP_BYTES),
};
