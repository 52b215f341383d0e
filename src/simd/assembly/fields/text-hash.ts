// Hashing and comparing runs of bytes. Each may read up to 16 bytes past the end of a text.

export const MIXER: u64 = 0x9e3779b97f4a7c15;

/** 16 set bytes and 16 clear ones: a load at the right place selects the first n bytes. */
export const FIRST_BYTES = memory.data(32, 32);
memory.fill(FIRST_BYTES, 0xff, 16);

export function mix(hash: u64, word: u64): u64 {
  const product = (hash ^ word) * MIXER;
  return product ^ (product >> 32);
}

/** For 8 bytes or more. */
export function hashOfLong(start: usize, end: usize): u64 {
  let hash: u64 = 0;
  for (let at = start; at < end - 8; at += 8) hash = inline.always(mix(hash, load<u64>(at)));
  return mix(hash, load<u64>(end - 8));
}

/** For 16 bytes or more. */
export function sameLong(a: usize, b: usize, length: u32): bool {
  let difference = v128.xor(v128.load(a + length - 16), v128.load(b + length - 16));
  for (let at: u32 = 0; at < length - 16; at += 16) {
    difference = v128.or(difference, v128.xor(v128.load(a + at), v128.load(b + at)));
  }
  return !v128.any_true(difference);
}
