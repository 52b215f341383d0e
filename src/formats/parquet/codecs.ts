import type { Compressors } from 'hyparquet' with { 'resolution-mode': 'import' };
import { unpackZstandard } from '../zstandard';

/** Each loads on first use. */
export const UNPACKERS: Compressors = {
  SNAPPY: (bytes) => require('snappy').uncompressSync(bytes),
  ZSTD: unpackZstandard,
  GZIP: (bytes) => require('node:zlib').gunzipSync(bytes),
  BROTLI: (bytes) => require('node:zlib').brotliDecompressSync(bytes),
  LZ4: (bytes, length) => require('hyparquet-compressors').decompressLz4(bytes, length),
  LZ4_RAW: (bytes, length) => require('hyparquet-compressors').decompressLz4Raw(bytes, length),
};
