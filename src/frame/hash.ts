const bits = new Float64Array(1);
const words = new Int32Array(bits.buffer);

/** Murmur3's finaliser: every input bit reaches every output bit. */
export function mixBits(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** Equal for 0 and -0, and for every NaN. */
export function hashNumber(value: number, seed: number): number {
  if (Number.isNaN(value)) return seed;
  bits[0] = value + 0;
  return mixBits(words[0] ^ mixBits(words[1] ^ seed));
}

/** FNV-1a. */
export function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return mixBits(hash);
}
