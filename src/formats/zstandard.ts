export function unpackZstandard(bytes: Uint8Array, length: number): Uint8Array {
  const { zstdDecompressSync } = require('node:zlib') as typeof import('node:zlib');
  // With a byte to spare, the result is one piece that needs no joining.
  const unpacked = zstdDecompressSync(bytes, { chunkSize: Math.max(64, length + 1), maxOutputLength: length + 1 });
  if (unpacked.length !== length) throw new Error('its compressed data is damaged');
  return unpacked;
}
