import type { PageHeader } from 'hyparquet';
import { totalLength } from '../../frame/concat';
import { varInt } from './packing';

const { ByteWriter } = require('hyparquet-writer/src/bytewriter.js');
const { writePageHeader } = require('hyparquet-writer/src/datapage.js');
const snappy: (bytes: Uint8Array) => Uint8Array = require('hysnappy').snappyCompressor();

const SAMPLE_BYTES = 1 << 13;
/** Snappy's tag for bytes that stand as they are, with their count less one in the next four. */
const LITERAL = 63 << 2;

export interface PackedPage {
  /** The header, and then the data. */
  readonly parts: Uint8Array[];
  readonly savedBytes: number;
}

/** Noise is as slow to pack as anything else, so a page whose middle does not shrink is stored as it is. */
function pack(plain: Uint8Array): Uint8Array[] {
  const sample = plain.subarray(plain.length >> 1).subarray(0, SAMPLE_BYTES);
  if (sample.length < SAMPLE_BYTES || snappy(sample).length < 0.95 * SAMPLE_BYTES) return [snappy(plain)];
  const start = Buffer.from([...varInt(plain.length), LITERAL, 0, 0, 0, 0]);
  start.writeUInt32LE(plain.length - 1, start.length - 4);
  return [start, plain];
}

export function packPage(header: Partial<PageHeader>, plain: Uint8Array): PackedPage {
  const packed = pack(plain);
  const size = totalLength(packed);
  const writer = new ByteWriter();
  writePageHeader(writer, { ...header, uncompressed_page_size: plain.length, compressed_page_size: size });
  return { parts: [writer.getBytes(), ...packed], savedBytes: plain.length - size };
}
