import { createHash } from 'node:crypto';
import { crc32c } from '@node-rs/crc32';
import type { FileReader } from '../file-system';
import type { FileChecksum } from '../hadoop-file-system';

const BYTES_PER_CRC = 512;
const STEP_BYTES = 2 ** 18;
const MD5_BYTES = 16;

async function blockDigest(reader: FileReader, start: number, end: number): Promise<Buffer> {
  const digest = createHash('md5');
  const buffer = Buffer.allocUnsafe(Math.min(STEP_BYTES, end - start));
  for (let position = start; position < end; position += buffer.length) {
    const bytes = buffer.subarray(0, await reader.read(buffer.subarray(0, end - position), position));
    const sums = Buffer.alloc(4 * Math.ceil(bytes.length / BYTES_PER_CRC));
    for (let at = 0; at < bytes.length; at += BYTES_PER_CRC) {
      sums.writeUInt32BE(crc32c(bytes.subarray(at, at + BYTES_PER_CRC)), (4 * at) / BYTES_PER_CRC);
    }
    digest.update(sums);
  }
  return digest.digest();
}

/** What HDFS gives for the same bytes and block size: the MD5 of each block's MD5 of its CRC32C sums. */
export async function hadoopChecksum(reader: FileReader, size: number, blockSize: number): Promise<FileChecksum> {
  const blocks = Math.ceil(size / blockSize);
  // Hadoop digests its whole buffer, which starts at 32 bytes and doubles, and not only the part that is used.
  const digests = Buffer.alloc(MD5_BYTES * 2 ** Math.ceil(Math.log2(Math.max(2, blocks))));
  for (let block = 0; block < blocks; block++) {
    const digest = await blockDigest(reader, block * blockSize, Math.min(size, (block + 1) * blockSize));
    digest.copy(digests, MD5_BYTES * block);
  }
  const bytesPerCrc = size === 0 ? 0 : BYTES_PER_CRC;
  const crcsPerBlock = blocks > 1 ? Math.ceil(blockSize / BYTES_PER_CRC) : 0;
  const layout = bytesPerCrc.toString(16).padStart(8, '0') + crcsPerBlock.toString(16).padStart(16, '0');
  return {
    algorithm: `MD5-of-${crcsPerBlock}MD5-of-${bytesPerCrc}${size === 0 ? 'CRC32' : 'CRC32C'}`,
    hex: layout + createHash('md5').update(digests).digest('hex'),
  };
}
