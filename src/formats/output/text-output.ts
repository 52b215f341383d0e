import type { Gzip } from 'node:zlib';
import type { KeyVal } from '../../frame/keyval';
import type { FileWriter } from '../../storage/file-system';
import { boundedRuns } from '../batch-size';
import type { BatchWriter } from '../format';
import { GrowingBytes } from '../growing-bytes';
import { iconv } from '../source/encoding';

const GATHERED_BYTES = 1 << 18;
/** Rows are spelled this much at a time, which stays in the processor's cache. */
export const RUN_BYTES = 1 << 19;

export interface TextOutputOptions {
  readonly gzip?: boolean;
  readonly encoding?: string;
}

export const withGzip = (extension: string, { gzip }: TextOutputOptions): string =>
  gzip ? `${extension}.gz` : extension;

/** Takes whole UTF-8 characters in small pieces, and writes them recoded, compressed and in large ones. */
export class TextOutput {
  private readonly gathered = new GrowingBytes();
  private readonly encoder: { write(text: string): Buffer } | null;
  private readonly gzip: Gzip | null;
  private readonly packed: Buffer[] = [];
  private packing: Promise<unknown> | undefined;

  constructor(
    private readonly file: FileWriter,
    { gzip, encoding }: TextOutputOptions,
  ) {
    this.encoder = encoding && !/^utf-?8$/i.test(encoding) ? iconv().getEncoder(encoding, { addBOM: true }) : null;
    this.gzip = gzip
      ? (require('node:zlib') as typeof import('node:zlib')).createGzip({ chunkSize: GATHERED_BYTES })
      : null;
    this.gzip?.on('data', (bytes) => this.packed.push(bytes));
  }

  /** Copies `bytes` at once. */
  async write(bytes: Uint8Array): Promise<void> {
    this.gathered.append(bytes);
    if (this.gathered.length >= GATHERED_BYTES) await this.flush();
  }

  async finish(): Promise<void> {
    await this.flush();
    const { gzip } = this;
    if (gzip) await this.pack((done) => gzip.on('end', done).end());
    await this.pack((done) => done());
  }

  private async flush(): Promise<void> {
    const plain = this.gathered.take();
    const bytes = this.encoder?.write(plain.toString()) ?? plain;
    const { gzip } = this;
    await (gzip ? this.pack((done) => gzip.write(Buffer.from(bytes), done)) : this.file.write(bytes));
  }

  /** Compression runs on another thread while the next rows are spelled. */
  private async pack(step: (done: () => void) => void): Promise<void> {
    await this.packing;
    this.packing = new Promise<void>((done) => step(done));
    for (const bytes of this.packed.splice(0)) await this.file.write(bytes);
  }
}

/** For formats in which each batch stands by itself. */
export function batchwiseWriter(
  file: FileWriter,
  options: TextOutputOptions,
  spell: (batch: KeyVal) => Uint8Array,
): BatchWriter {
  const output = new TextOutput(file, options);
  return {
    async write(batch: KeyVal): Promise<void> {
      for (const { run } of boundedRuns(batch, RUN_BYTES)) if (run.length > 0) await output.write(spell(run));
    },
    finish: () => output.finish(),
  };
}
