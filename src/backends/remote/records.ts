import type { Readable, Writable } from 'node:stream';

// Hadoop Streaming's `rawbytes` framing, which the Spark driver speaks too: a key and a value, each after its length.

const LENGTH_BYTES = 4;

export interface BytesRecord {
  readonly key: Buffer;
  readonly value: Buffer;
}

/** Each key and value gets a buffer of its own, so that columns in it are aligned and can be used where they lie. */
export async function* readRecords(stream: Readable): AsyncGenerator<BytesRecord, void> {
  const fields: Buffer[] = [];
  let field = Buffer.allocUnsafeSlow(LENGTH_BYTES);
  let filled = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length || filled === field.length;) {
      const copied = chunk.copy(field, filled, at);
      at += copied;
      filled += copied;
      if (filled < field.length) break;
      const isLength = fields.push(field) % 2 === 1;
      field = Buffer.allocUnsafeSlow(isLength ? field.readUInt32BE() : LENGTH_BYTES);
      filled = 0;
      if (fields.length < 4) continue;
      const [, key, , value] = fields.splice(0);
      yield { key, value };
    }
  }
  if (fields.length > 0 || filled > 0) throw new Error('The stream ended in the middle of a record.');
}

export function writeRecord(stream: Writable, key: Uint8Array, value: Uint8Array): Promise<void> {
  const head = Buffer.allocUnsafe(key.length + 2 * LENGTH_BYTES);
  head.writeUInt32BE(key.length);
  head.set(key, LENGTH_BYTES);
  head.writeUInt32BE(value.length, LENGTH_BYTES + key.length);
  stream.write(head);
  return new Promise((resolve, reject) => stream.write(value, (error) => (error ? reject(error) : resolve())));
}
