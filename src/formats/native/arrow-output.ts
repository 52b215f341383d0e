import { Column, Table, tableToIPC } from '@uwdata/flechette';
import type { FileWriter } from '../../storage/file-system';
import { asBuffer } from '../bytes';
import { GrowingBytes } from '../growing-bytes';
import { type Block, END_OF_STREAM, footerLength, headerLength, MAGIC, PREFIX_BYTES, placeBlocks } from './framing';

const GATHERED_BYTES = 1 << 16;

export function encodeTable(table: Table, format: 'stream' | 'file'): Buffer {
  return asBuffer(tableToIPC(table, { format }) as Uint8Array);
}

/** Writes an Arrow file one record batch at a time. */
export class ArrowOutput {
  private readonly gathered = new GrowingBytes();
  private readonly encoded = new GrowingBytes();
  private position = MAGIC.length;
  private readonly blocks: Block[] = [];
  private readonly schemas: Table[] = [];

  constructor(private readonly file: FileWriter) {
    this.gathered.append(MAGIC);
  }

  /** Announces the schema of the batches that follow, from a table with one batch of no rows. */
  async begin(empty: Table): Promise<void> {
    this.schemas.push(empty);
    const stream = encodeTable(empty, 'stream');
    await this.append(stream.subarray(0, headerLength(stream)));
  }

  /** Takes a table with one batch. */
  async write(table: Table): Promise<void> {
    const { encoded } = this;
    const sink = {
      write: (bytes: Uint8Array) => encoded.append(bytes),
      pad: (count: number) => void encoded.extend(count).fill(0),
      finish: () => encoded.take(),
    };
    const stream = tableToIPC(table, { format: 'stream', sink }) as Buffer;
    const message = stream.subarray(headerLength(stream), stream.length - PREFIX_BYTES);
    const headerBytes = headerLength(message);
    this.blocks.push({ start: this.position, headerBytes, bodyBytes: message.length - headerBytes });
    await this.append(message);
  }

  /** A footer can name one schema only. A file with several gets none, so that no other tool reads just a part. */
  async finish(): Promise<void> {
    this.gathered.append(END_OF_STREAM);
    if (this.schemas.length === 1) this.gathered.append(this.footer());
    await this.flush();
  }

  private footer(): Buffer {
    const [{ schema, children }] = this.schemas;
    const standIns = children.map(({ data, type }) => new Column(Array(this.blocks.length).fill(data[0]), type));
    const file = encodeTable(new Table(schema, standIns), 'file');
    const footer = file.subarray(file.length - footerLength(file));
    placeBlocks(footer, this.blocks);
    return footer;
  }

  private async append(bytes: Uint8Array): Promise<void> {
    this.position += bytes.length;
    const isSmall = bytes.length < GATHERED_BYTES;
    if (isSmall) this.gathered.append(bytes);
    if (!isSmall || this.gathered.length >= GATHERED_BYTES) await this.flush();
    if (!isSmall) await this.file.write(bytes);
  }

  private async flush(): Promise<void> {
    if (this.gathered.length > 0) await this.file.write(this.gathered.take());
  }
}
