// The clocks that most logs have, read a word at a time.

/** The seconds of eight bytes that spell `HH:MM:SS`; -1 for any others. */
function plainSeconds(text: u64): i32 {
  const digits = text ^ 0x30303a30303a3030;
  // Adding the room that each byte has left sets the top bit of one that is too large.
  if ((((digits + 0x767a7f767a7f767d) | digits) & 0x8080808080808080) != 0) return -1;
  const pairs = digits * 10 + (digits >> 8);
  const seconds = ((pairs & 0xff) * 3600 + ((pairs >> 24) & 0xff) * 60 + ((pairs >> 48) & 0xff)) as i32;
  return seconds < 86400 ? seconds : -1;
}

/** Milliseconds since midnight of `HH:MM:SS` or `HH:MM:SS.mmm`; -1 for any other text. */
export function plainClock(start: usize, length: u32): i32 {
  const seconds = inline.always(plainSeconds(load<u64>(start)));
  if (seconds < 0) return -1;
  if (length == 8) return 1000 * seconds;
  const digits = load<u32>(start, 8) ^ 0x3030302e;
  if (length != 12 || (((digits + 0x7676767f) | digits) & 0x80808080) != 0) return -1;
  return 1000 * seconds + 100 * ((digits >> 8) & 0xff) + 10 * ((digits >> 16) & 0xff) + (digits >> 24);
}
