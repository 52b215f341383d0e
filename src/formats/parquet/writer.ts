import type { ParquetType, RowGroup, SchemaElement } from 'hyparquet';
import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import { type ColumnType, isAllMissing, valuesOf } from '../../frame/column-data';
import type { Frame } from '../../frame/frame';
import type { FileWriter } from '../../storage/file-system';
import type { FormatWriter } from '../format';
import { type TableSink, TableWriter } from '../output/table-writer';
import { writeColumn } from './column-writer';
import { zonesEntry } from './zones';

const { ByteWriter } = require('hyparquet-writer/src/bytewriter.js');
const { writeMetadata } = require('hyparquet-writer/src/metadata.js');

const MAGIC = Buffer.from('PAR1');
const ROW_GROUP_BYTES = 16 << 20;

const ELEMENTS: Record<ColumnType, Partial<SchemaElement> & { type: ParquetType }> = {
  number: { type: 'DOUBLE' },
  time: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MICROS' } },
  boolean: { type: 'BOOLEAN' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  any: { type: 'BYTE_ARRAY', converted_type: 'JSON', logical_type: { type: 'JSON' } },
};

function asType(name: string, column: Column, type: ColumnType): Column {
  if (type === column.type || isAllMissing(column.data)) return column;
  if (type === 'any') return Column.of({ type, values: valuesOf(column.data) });
  throw new TsmrError(
    'BAD_DATA',
    `Column '${name}' changes from ${type} to ${column.type}, and a Parquet file has one type for it. ` +
      'Emit one type from the start, or write jsonl() or the native format.',
  );
}

/** Each frame is a row group. */
class ParquetSink implements TableSink {
  private position = 0;
  private names: readonly string[] = [];
  private types: ColumnType[] = [];
  private readonly zones = new Map<string, string>();
  private readonly groups: RowGroup[] = [];

  constructor(private readonly file: FileWriter) {}

  async write({ columns, vectors, numRows }: Frame): Promise<void> {
    if (columns.length === 0) return;
    if (this.position === 0) {
      [this.names, this.types] = [columns, vectors.map(({ type }) => type)];
      await this.append(MAGIC);
    }
    if (numRows === 0) return;
    const group: RowGroup = { columns: [], num_rows: BigInt(numRows), total_byte_size: 0n };
    for (const [index, name] of columns.entries()) {
      const { parts, describe } = writeColumn(asType(name, vectors[index], this.types[index]));
      const { data } = vectors[index];
      if (data.type === 'time' && data.zone && !this.zones.has(name)) this.zones.set(name, data.zone);
      const meta_data = { ...describe(this.position), type: ELEMENTS[this.types[index]].type, path_in_schema: [name] };
      group.columns.push({ file_offset: 0n, meta_data });
      group.total_byte_size += meta_data.total_uncompressed_size;
      for (const bytes of parts) await this.append(bytes);
    }
    this.groups.push(group);
  }

  async finish(): Promise<void> {
    if (this.position === 0) return;
    const fields = this.names.map((name, at) => ({ name, repetition_type: 'OPTIONAL', ...ELEMENTS[this.types[at]] }));
    const footer = new ByteWriter();
    writeMetadata(footer, {
      version: 2,
      created_by: 'tsmr',
      schema: [{ name: 'root', num_children: fields.length }, ...fields],
      num_rows: this.groups.reduce((total, group) => total + group.num_rows, 0n),
      row_groups: this.groups,
      key_value_metadata: [zonesEntry([...this.zones])],
    });
    await this.append(Buffer.concat([footer.getBytes(), MAGIC]));
  }

  private append(bytes: Uint8Array): Promise<void> {
    this.position += bytes.length;
    return this.file.write(bytes);
  }
}

export const parquetWriter: FormatWriter = {
  extension: () => '.parquet',
  open: (file) => new TableWriter(new ParquetSink(file), ROW_GROUP_BYTES),
};
