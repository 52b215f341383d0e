import type { Exported, KernelMemory } from '../../simd/loader';
import { KernelHeap } from '../kernel-heap';

/** The functions are described in `simd/assembly/spell`. */
interface SpellKernels extends Exported<'POWERS' | 'LEAST_POWER' | 'GREATEST_POWER'> {
  readonly memory: KernelMemory;
  judgeTexts(bytes: number, offsets: number, count: number, needs: number, pieces: number, pending: number): number;
  sizeOfCodes(codes: number, rows: number, pieces: number): number;
  spellRows(columns: number, count: number, rows: number, mark: number, out: number): number;
}

/** The top 128 bits of a power of ten, rounded up. */
function topBits(power: number): bigint {
  const twos = 127 - Math.floor(power * Math.log2(10));
  const above = (10n ** BigInt(Math.max(0, power))) << BigInt(Math.max(0, twos));
  const below = (10n ** BigInt(Math.max(0, -power))) << BigInt(Math.max(0, -twos));
  return (above + below - 1n) / below;
}

function fillPowers({ memory, POWERS, LEAST_POWER, GREATEST_POWER }: SpellKernels): void {
  const table = new BigUint64Array(memory.buffer, POWERS.value);
  for (let power = LEAST_POWER.value; power <= GREATEST_POWER.value; power++) {
    const bits = topBits(power);
    table.set([bits, bits >> 64n], 2 * (power - LEAST_POWER.value));
  }
}

export const heap = new KernelHeap<SpellKernels>('spell', fillPowers);

/** Makes the two words at `piece` stand for this text. */
export function setPiece(piece: number, text: string): void {
  const length = Buffer.byteLength(text);
  const address = heap.allot(length);
  if (length > 0) heap.bytes.write(text, address);
  heap.words[piece >>> 2] = address;
  heap.words[(piece >>> 2) + 1] = 2 * length;
}
