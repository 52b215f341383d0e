// Small integers as Parquet's runs, for writing.
import { viewOf } from '../../frame/text-list';

export const bitWidthOf = (greatest: number): number => 32 - Math.clz32(greatest);

export function varInt(value: number): number[] {
  return value < 128 ? [value] : [128 | (value & 127), ...varInt(value >>> 7)];
}

/** Values of up to 24 bits, in whole groups of eight. */
export function packBits(values: Int32Array, width: number): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(values.length / 8) * width + 4);
  const view = viewOf(bytes);
  for (let row = 0, at = 0, word = 0, held = 0; row < values.length; row++) {
    word |= values[row] << held;
    view.setInt32(at, word, true);
    held += width;
    at += held >> 3;
    word >>>= held & ~7;
    held &= 7;
  }
  return bytes.subarray(0, -4);
}

export const packRun = (values: Int32Array, width: number): Uint8Array =>
  Buffer.concat([Uint8Array.from(varInt(2 * Math.ceil(values.length / 8) + 1)), packBits(values, width)]);

/** So many ones, as one run. */
export const runOfOnes = (count: number): Uint8Array => Uint8Array.from([...varInt(2 * count), 1]);
