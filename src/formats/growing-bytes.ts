/** Bytes that gather in one buffer, which is used again after `take`. Fresh memory costs more than the copying. */
export class GrowingBytes {
  length = 0;
  private buffer = Buffer.alloc(0);

  /** Makes room for this many bytes in all. */
  reserve(size: number): void {
    if (size <= this.buffer.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.ceil(1.25 * size));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
  }

  /** So many more bytes, for the caller to fill. */
  extend(size: number): Buffer {
    this.reserve(this.length + size);
    this.length += size;
    return this.buffer.subarray(this.length - size, this.length);
  }

  append(bytes: Uint8Array): void {
    this.reserve(this.length + bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** All the bytes, which last until more are added. */
  take(): Buffer {
    const bytes = this.buffer.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }
}
