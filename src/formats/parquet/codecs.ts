import type { CompressionCodec, Compressors } from 'hyparquet';
import { unpackZstandard } from '../zstandard';

const { decompressPage } = require('hyparquet/src/datapage.js');

let unpackSnappy: (bytes: Uint8Array, length: number) => Uint8Array;

/** Each loads on first use. None is a native binary, which could not travel to a cluster with the job. */
const UNPACKERS: Compressors = {
  SNAPPY(bytes: Uint8Array, length: number): Uint8Array {
    unpackSnappy ??= require('hysnappy').snappyUncompressor();
    return unpackSnappy(bytes, length);
  },
  ZSTD: unpackZstandard,
  GZIP: (bytes) => require('node:zlib').gunzipSync(bytes),
  BROTLI: (bytes) => require('node:zlib').brotliDecompressSync(bytes),
  LZ4: (bytes, length) => require('hyparquet-compressors').decompressLz4(bytes, length),
  LZ4_RAW: (bytes, length) => require('hyparquet-compressors').decompressLz4Raw(bytes, length),
};

/** A column of gaps has empty pages, which writers pack in ways that not every codec takes. */
export function unpackPage(stored: Uint8Array, length: number, codec: CompressionCodec): Uint8Array {
  return length === 0 ? new Uint8Array(0) : decompressPage(stored, length, codec, UNPACKERS);
}
