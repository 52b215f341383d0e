import { asBuffer } from '../bytes';

const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const IS_STORED = 2 ** 31;

/** The blocks are walked here because the library misplaces their checksums, which Polars writes. */
export function unpackLz4Frame(packed: Uint8Array, length: number): Uint8Array {
  const { decompressBlock } = require('lz4js');
  const frame = asBuffer(packed);
  const flags = frame[4];
  const unpacked = new Uint8Array(length);
  let filled = 0;
  for (let at = flags & HAS_CONTENT_SIZE ? 15 : 7; frame.readUInt32LE(at) !== 0;) {
    const head = frame.readUInt32LE(at);
    const block = frame.subarray(at + 4, at + 4 + (head % IS_STORED));
    if (head >= IS_STORED) {
      unpacked.set(block, filled);
      filled += block.length;
    } else filled = decompressBlock(block, unpacked, 0, block.length, filled);
    at += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  if (filled !== length) throw new Error('its compressed data is damaged');
  return unpacked;
}
