import { type Exported, instantiate, type KernelMemory, MOST_KEPT_BYTES, reserve } from '../simd/loader';
import { asBuffer } from './bytes';

/** Kernels load and store whole vectors, and so up to this far past the end of what they are given. */
const MARGIN = 64;

/** A module's kernels, and room in their memory that is handed out in order, from the address that they call `FREE`. */
export class KernelHeap<Kernels> {
  kernels!: Kernels & Exported<'FREE'> & { memory: KernelMemory };
  /** Growing replaces both views. */
  bytes: Buffer = Buffer.alloc(0);
  words: Int32Array = new Int32Array(0);
  /** Setting it back frees what was handed out since. */
  free = 0;

  constructor(
    private readonly name: string,
    private readonly prepare?: (kernels: Kernels & { memory: KernelMemory }) => void,
  ) {}

  /** Comes before each use, and frees everything. */
  clear(): void {
    if (!this.kernels || this.bytes.length > 4 * MOST_KEPT_BYTES) {
      this.kernels = instantiate(this.name);
      this.prepare?.(this.kernels);
      this.bytes = Buffer.alloc(0);
    }
    this.free = this.kernels.FREE.value;
  }

  /** The address of so many bytes. */
  allot(size: number): number {
    const address = this.free;
    this.free += 8 * Math.ceil(size / 8);
    if (this.free + MARGIN > this.bytes.length) {
      const { memory } = this.kernels;
      reserve(memory, Math.max(this.free + MARGIN, 1.5 * this.bytes.length));
      [this.bytes, this.words] = [Buffer.from(memory.buffer), new Int32Array(memory.buffer)];
    }
    return address;
  }

  /** The address of a copy. */
  place(values: ArrayBufferView): number {
    const address = this.allot(values.byteLength);
    this.bytes.set(asBuffer(values), address);
    return address;
  }
}
