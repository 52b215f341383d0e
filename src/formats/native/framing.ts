// Flechette encodes and decodes whole tables in memory. To stream and split a file we need to know where its
// messages lie, which takes the few flatbuffer fields read here. Slots follow Arrow's Message.fbs and File.fbs.

export const MAGIC = Buffer.from('ARROW1\0\0');
export const END_OF_STREAM = Buffer.from([255, 255, 255, 255, 0, 0, 0, 0]);
/** The footer's length and the magic word, which end a file. */
export const TRAILER_BYTES = 10;
export const PREFIX_BYTES = 8;

export const MessageKind = { schema: 1, dictionary: 2, records: 3 } as const;

const MESSAGE_KIND_SLOT = 1;
const BODY_LENGTH_SLOT = 3;
const DICTIONARIES_SLOT = 2;
const RECORDS_SLOT = 3;
const BLOCK_BYTES = 24;

/** Where a message lies in its file. */
export interface Block {
  readonly start: number;
  readonly headerBytes: number;
  readonly bodyBytes: number;
}

export const endOf = (block: Block): number => block.start + block.headerBytes + block.bodyBytes;

/** The position of a field of the flatbuffer that begins at `base`, or 0 when the field is absent. */
function fieldAt(bytes: Buffer, base: number, slot: number): number {
  const table = base + bytes.readInt32LE(base);
  const slots = table - bytes.readInt32LE(table);
  const entry = 4 + 2 * slot;
  const offset = entry < bytes.readUInt16LE(slots) ? bytes.readUInt16LE(slots + entry) : 0;
  return offset && table + offset;
}

export const startsMessage = (bytes: Buffer): boolean => bytes.length >= PREFIX_BYTES && bytes.readInt32LE(0) === -1;

/** The length of a message's header, from its prefix. It is `PREFIX_BYTES` at the end of a stream. */
export const headerLength = (message: Buffer): number => PREFIX_BYTES + message.readUInt32LE(4);

export const kindOf = (header: Buffer): number => header[fieldAt(header, PREFIX_BYTES, MESSAGE_KIND_SLOT)];

export function bodyLength(header: Buffer): number {
  const field = fieldAt(header, PREFIX_BYTES, BODY_LENGTH_SLOT);
  return field && Number(header.readBigUInt64LE(field));
}

/** The footer's length with its trailer, or 0 when these last bytes of a file hold no trailer. */
export function footerLength(tail: Buffer): number {
  if (tail.length < TRAILER_BYTES || tail.toString('latin1', tail.length - 6) !== 'ARROW1') return 0;
  return tail.readUInt32LE(tail.length - TRAILER_BYTES) + TRAILER_BYTES;
}

function vectorAt(footer: Buffer, slot: number): number {
  const field = fieldAt(footer, 0, slot);
  return field && field + footer.readInt32LE(field);
}

/** Reads the footer's lists of messages and empties them, which leaves the footer of a table with no rows. */
export function takeBlocks(footer: Buffer): { dictionaries: Block[]; records: Block[] } {
  const [dictionaries, records] = [DICTIONARIES_SLOT, RECORDS_SLOT].map((slot) => {
    const vector = vectorAt(footer, slot);
    const blocks: Block[] = [];
    if (!vector) return blocks;
    for (let at = vector + 4, left = footer.readUInt32LE(vector); left > 0; left--, at += BLOCK_BYTES) {
      const [start, bodyBytes] = [at, at + 16].map((field) => Number(footer.readBigUInt64LE(field)));
      blocks.push({ start, headerBytes: footer.readInt32LE(at + 8), bodyBytes });
    }
    footer.writeUInt32LE(0, vector);
    return blocks;
  });
  return { dictionaries, records };
}

/** Points a footer that lists as many record batches at these. */
export function placeBlocks(footer: Buffer, blocks: readonly Block[]): void {
  let at = vectorAt(footer, RECORDS_SLOT) + 4;
  for (const { start, headerBytes, bodyBytes } of blocks) {
    footer.writeBigInt64LE(BigInt(start), at);
    footer.writeInt32LE(headerBytes, at + 8);
    footer.writeBigInt64LE(BigInt(bodyBytes), at + 16);
    at += BLOCK_BYTES;
  }
}
