// Numbers distinct texts in order of first appearance. They arrive a batch at a time, and only new ones are kept.
import { FIRST_BYTES, hashOfLong, MIXER, mix, sameLong } from '../fields/text-hash';

export const BATCH: u32 = 1024;
/** Where each text of the batch starts, and last where they end. The first is at the address that `roomFor` gave. */
export const OFFSETS = memory.data(4 * (BATCH + 1), 16);
export const NUMBERS = memory.data(4 * BATCH, 16);
const HASHES = memory.data(4 * BATCH, 16);

const SHORT: u32 = 16;
const HEADER: u32 = 8;
const ARENA_STEP: u32 = 1 << 16;

// A slot is a hash and the address of an entry, or 0. An entry is a number, a length and the text.
let slots: usize = 0;
let mask: u32 = 0;
let count: u32 = 0;
let input: usize = 0;
let inputRoom: u32 = 0;
let arena: usize = 0;
let arenaRoom: u32 = 0;

function newTable(size: u32): void {
  slots = heap.alloc(8 * size);
  memory.fill(slots, 0, 8 * size);
  mask = size - 1;
}

export function forgetTexts(): void {
  heap.reset();
  count = inputRoom = arenaRoom = 0;
  newTable(32);
}

export function roomFor(bytes: u32): usize {
  if (bytes + SHORT > inputRoom) {
    inputRoom = max(bytes + SHORT, 2 * inputRoom);
    input = heap.alloc(inputRoom);
  }
  return input;
}

function growTable(least: u32): void {
  const old = slots;
  const oldEnd = old + 8 * (mask + 1);
  newTable(max<u32>(1 << (32 - clz(least)), (mask + 1) << (mask < 1 << 19 ? 2 : 1)));
  for (let from = old; from < oldEnd; from += 8) {
    if (load<u32>(from, 4) == 0) continue;
    let index = load<u32>(from) & mask;
    while (load<u32>(slots + 8 * index, 4) != 0) index = (index + 1) & mask;
    store<u64>(slots + 8 * index, load<u64>(from));
  }
}

function hashOf(start: usize, length: u32): u32 {
  let hash: u64;
  if (length > SHORT) hash = hashOfLong(start, start + length);
  else {
    const first = load<u64>(start) & load<u64>(FIRST_BYTES + 16 - length);
    const second = load<u64>(start, 8) & load<u64>(FIRST_BYTES + 24 - length);
    hash = inline.always(mix(inline.always(mix(0, first)), second));
  }
  return (((hash ^ length) * MIXER) >> 32) as u32;
}

function holds(entry: usize, start: usize, length: u32): bool {
  if (load<u32>(entry, 4) != length) return false;
  if (length > SHORT) return sameLong(entry + HEADER, start, length);
  return (ctz(~i8x16.bitmask(i8x16.eq(v128.load(entry, HEADER), v128.load(start)))) as u32) >= length;
}

function newEntry(start: usize, length: u32): usize {
  const size = (HEADER + length + 3) & ~3;
  if (size + SHORT > arenaRoom) {
    arenaRoom = size + ARENA_STEP;
    arena = heap.alloc(arenaRoom);
  }
  const entry = arena;
  arena += size;
  arenaRoom -= size;
  store<u32>(entry, count++);
  store<u32>(entry, length, 4);
  for (let at: u32 = 0; at < length; at += 16) v128.store(entry + at, v128.load(start + at), HEADER);
  return entry;
}

/** Fills `NUMBERS` for the first `batch` texts. */
export function numberTexts(batch: u32): void {
  if (8 * (count + batch) > 5 * mask) growTable(2 * (count + batch));
  const base = input - load<u32>(OFFSETS);
  for (let at: u32 = 0; at < 4 * batch; at += 4) {
    const offset = load<u32>(at, OFFSETS);
    store<u32>(at, inline.always(hashOf(base + offset, load<u32>(at + 4, OFFSETS) - offset)), HASHES);
  }
  for (let at: u32 = 0; at < 4 * batch; at += 4) {
    const start = base + load<u32>(at, OFFSETS);
    const length = load<u32>(at + 4, OFFSETS) - load<u32>(at, OFFSETS);
    const hash = load<u32>(at, HASHES);
    let entry: usize;
    for (let index = hash; ; index++) {
      const slot = slots + 8 * (index & mask);
      entry = load<u32>(slot, 4);
      if (entry == 0) {
        entry = inline.always(newEntry(start, length));
        store<u32>(slot, hash);
        store<u32>(slot, entry, 4);
        break;
      }
      if (load<u32>(slot) == hash && inline.always(holds(entry, start, length))) break;
    }
    store<u32>(at, load<u32>(entry), NUMBERS);
  }
}
