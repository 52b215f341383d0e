// A cache from the bytes of a field to a code that JavaScript chose, so that each distinct text is looked at once.
// It may forget everything at any time: the dictionaries themselves are held by JavaScript.

import { FIRST_BYTES, hashOfLong, MIXER, mix, sameLong } from './text-hash';

const SLOT_BYTES = 32;
const FIRST_SLOTS: u32 = 1 << 12;
const MOST_SLOTS: u32 = 1 << 18;
const ARENA_BYTES: u32 = 4 << 20;
const INLINE_BYTES: u32 = 16;

/** The code of a slot that JavaScript has not filled in yet. */
export const UNKNOWN_CODE: i32 = i32.MIN_VALUE;

// A slot is: 16 bytes of text (or, for a longer one, its hash and its place in the arena), owner and length in 8,
// the generation in 4, and the code in 4. A slot of an older generation is empty, so that forgetting costs nothing.
const slots = (heap.alloc(SLOT_BYTES * (MOST_SLOTS + 1)) + SLOT_BYTES - 1) & ~(SLOT_BYTES - 1);
const arena = heap.alloc(ARENA_BYTES);

/** Rises whenever the cache forgets. */
export let generation: u32 = 1;
let capacity = FIRST_SLOTS;
let used: u32 = 0;
let arenaUsed: u32 = 0;

export function forgetTexts(): void {
  generation++;
  used = 0;
  arenaUsed = 0;
}

/** Call between passes, when no slot is waiting for its code. */
export function makeRoomForTexts(): void {
  if (used * 2 < capacity && arenaUsed * 2 < ARENA_BYTES) return;
  if (used * 2 >= capacity) capacity = min(capacity * 4, MOST_SLOTS);
  forgetTexts();
}

function claim(slot: usize, first: u64, second: u64, tag: u64, start: usize): usize {
  const length = tag as u32;
  if (used * 2 >= capacity) return 0;
  store<u64>(slot, second, 8);
  if (length > INLINE_BYTES) {
    if (length > ARENA_BYTES - arenaUsed) return 0;
    memory.copy(arena + arenaUsed, start, length);
    store<u32>(slot, arena + arenaUsed, 8);
    arenaUsed += length;
  }
  used++;
  store<u64>(slot, first);
  store<u64>(slot, tag, 16);
  store<u32>(slot, generation, 24);
  store<i32>(slot, UNKNOWN_CODE, 28);
  return slot + 28;
}

/** The address of the code of this text in the dictionary `owner`, or 0 if it is new and the cache is full. */
export function internText(owner: u32, start: usize, end: usize): usize {
  const length = (end - start) as u32;
  const tag = ((owner as u64) << 32) | length;
  let first: u64;
  let second: u64 = 0;
  if (length <= INLINE_BYTES) {
    first = load<u64>(start) & load<u64>(FIRST_BYTES + 16 - length);
    second = load<u64>(start, 8) & load<u64>(FIRST_BYTES + 24 - length);
  } else {
    first = hashOfLong(start, end);
  }
  let index = (((inline.always(mix(tag, first)) ^ second ^ (second >> 29)) * MIXER) >> 40) as u32;
  while (true) {
    const slot = slots + (index++ & (capacity - 1)) * SLOT_BYTES;
    if (load<u32>(slot, 24) != generation) return claim(slot, first, second, tag, start);
    if (load<u64>(slot) != first || load<u64>(slot, 16) != tag) continue;
    if (length <= INLINE_BYTES ? load<u64>(slot, 8) == second : sameLong(load<u32>(slot, 8), start, length)) {
      return slot + 28;
    }
  }
}
