import { setImmediate } from 'node:timers/promises';
import { instantiate, type KernelMemory, reserve } from '../../simd/loader';

/** The length to which `assembly/search` scales a signal. */
export const UNIT = 32767;
const VALUES_BETWEEN_PAUSES = 2 ** 24;

/** Signals as rows of 16-bit coefficients, in memory that the workers share. */
export interface Encoded {
  readonly rows: Uint8Array;
  readonly stride: number;
  readonly length: number;
  /** For each signal, the number of its gaps. */
  readonly gaps: Float64Array;
  /** For each signal, the sum of its fourth powers at unit length; `NaN` if its row is of no use. */
  readonly fourths: Float64Array;
}

interface Kernels {
  readonly memory: KernelMemory;
  heapStart(): number;
  encode(values: number, length: number, to: number, facts: number): number;
}

export function encodedBytes(length: number): number {
  return 16 * Math.ceil(length / 8);
}

/** Room for the signals, and the step that encodes one of them into it. */
function encoderOf(values: readonly Float64Array[], into: ArrayBufferLike): [Encoded, (index: number) => void] {
  const { length } = values[0];
  const stride = encodedBytes(length);
  const kernels = instantiate<Kernels>('search');
  const facts = kernels.heapStart();
  const row = facts + 64;
  const input = row + stride;
  reserve(kernels.memory, input + 8 * length + 16);
  const doubles = new Float64Array(kernels.memory.buffer);
  const encodedRow = new Uint8Array(kernels.memory.buffer, row, stride);
  const rows = new Uint8Array(into);
  const gaps = new Float64Array(values.length);
  const fourths = new Float64Array(values.length);
  function encode(index: number): void {
    doubles.set(values[index], input / 8);
    kernels.encode(input, length, row, facts);
    rows.set(encodedRow, index * stride);
    gaps[index] = doubles[facts / 8];
    // Fourth powers that underflow would pass for a signal without peaks.
    fourths[index] =
      doubles[facts / 8 + 1] >= 0.5 / length && doubles[facts / 8 + 1] <= 1 ? doubles[facts / 8 + 1] : NaN;
  }
  return [{ rows, stride, length, gaps, fourths }, encode];
}

/** On this thread, for a reducer. */
export function encodeNow(values: readonly Float64Array[]): Encoded {
  const [encoded, encode] = encoderOf(values, new ArrayBuffer(values.length * encodedBytes(values[0].length)));
  for (const index of values.keys()) encode(index);
  return encoded;
}

/** Pauses now and then, so that a notebook can be interrupted. */
export async function encodeSignals(
  values: readonly Float64Array[],
  into: SharedArrayBuffer,
  signal?: AbortSignal,
): Promise<Encoded> {
  const [encoded, encode] = encoderOf(values, into);
  const pauseEvery = Math.ceil(VALUES_BETWEEN_PAUSES / encoded.length);
  for (let index = 0; index < values.length && !signal?.aborted; index++) {
    encode(index);
    if ((index + 1) % pauseEvery === 0) await setImmediate();
  }
  return encoded;
}
