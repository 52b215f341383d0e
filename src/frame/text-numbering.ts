import { TsmrError } from '../common/errors';
import { type Exported, type KernelMemory, withKernels } from '../simd/loader';

/** Described in `simd/assembly/texts`. */
interface TextKernels extends Exported<'BATCH' | 'OFFSETS' | 'NUMBERS'> {
  readonly memory: KernelMemory;
  forgetTexts(): void;
  roomFor(bytes: number): number;
  numberTexts(batch: number): void;
}

/** Runs of bytes end to end, as in a `TextList`. */
export interface Texts {
  readonly bytes: Uint8Array;
  readonly offsets: Int32Array;
  readonly length: number;
}

export interface Numbering {
  /** For each text, a number that equal texts share. Numbers rise in order of first appearance. */
  readonly numbers: Int32Array;
  /** For each number, the first text that has it. */
  readonly firsts: Int32Array;
}

function numberBatches(kernels: TextKernels, { bytes, offsets, length }: Texts, into: Int32Array): void {
  const { memory, BATCH, OFFSETS, NUMBERS } = kernels;
  for (let start = 0; start < length; start += BATCH.value) {
    const end = Math.min(length, start + BATCH.value);
    const address = kernels.roomFor(offsets[end] - offsets[start]) >>> 0;
    new Uint8Array(memory.buffer, address).set(bytes.subarray(offsets[start], offsets[end]));
    new Int32Array(memory.buffer, OFFSETS.value).set(offsets.subarray(start, end + 1));
    kernels.numberTexts(end - start);
    into.set(new Int32Array(memory.buffer, NUMBERS.value, end - start), start);
  }
}

function firstsOf(numbers: Int32Array): Int32Array {
  const firsts = new Int32Array(numbers.length);
  let count = 0;
  for (let index = 0; index < numbers.length; index++) {
    firsts[count] = index;
    count += Number(numbers[index] === count);
  }
  return firsts.subarray(0, count);
}

function numberLists(kernels: TextKernels, lists: Iterable<Texts>, into: Int32Array): void {
  kernels.forgetTexts();
  let done = 0;
  for (const list of lists) {
    try {
      numberBatches(kernels, list, into.subarray(done));
    } catch (cause) {
      const message = 'A column has more distinct values than fit in 4 GB. Group it in a map and reduce instead.';
      throw new TsmrError('LIMIT', message, { cause });
    }
    done += list.length;
  }
}

/** Numbers the `length` texts of these lists as if they were one list. */
export function numberTexts(lists: Iterable<Texts>, length: number): Numbering {
  const numbers = new Int32Array(length);
  withKernels('texts', (kernels: TextKernels) => numberLists(kernels, lists, numbers));
  return { numbers, firsts: firstsOf(numbers) };
}
