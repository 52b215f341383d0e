// Cuts UTF-8 text at white space, and looks each word up in the cache of texts.
import { internText, makeRoomForTexts, UNKNOWN_CODE } from '../fields/intern';

export { generation, UNKNOWN_CODE } from '../fields/intern';

export function freeStart(): usize {
  return heap.alloc(0);
}

/** How many words the last `readWords` left for JavaScript. */
export let pendingCount: i32 = 0;

/** A bit for each of 16 bytes that is a space, a tab, or a line or page break. */
function spaceBits(at: usize): u32 {
  const bytes = v128.load(at);
  const controls = i8x16.le_u(i8x16.sub(bytes, i8x16.splat(9)), i8x16.splat(4));
  return i8x16.bitmask(v128.or(controls, i8x16.eq(bytes, i8x16.splat(32))));
}

/**
 * Writes the code of each word, and returns their number. A word without a code yet goes to `pending` as its number,
 * start, end and the address for its code. At least 32 spaces must follow the text.
 */
export function readWords(text: usize, length: usize, codes: usize, pending: usize): i32 {
  makeRoomForTexts();
  pendingCount = 0;
  let count = 0;
  let start: usize = 0;
  let afterSpace: u32 = 1;
  for (let block = text; block <= text + length; block += 16) {
    const spaces = inline.always(spaceBits(block));
    for (let edges = (spaces ^ ((spaces << 1) | afterSpace)) & 0xffff; edges != 0; edges &= edges - 1) {
      const at = block + ctz(edges);
      if (start == 0) {
        start = at;
        continue;
      }
      const cached = internText(0, start, at);
      const code = cached == 0 ? UNKNOWN_CODE : load<i32>(cached);
      if (code == UNKNOWN_CODE) v128.store(pending + 16 * pendingCount++, i32x4(count, start, at, cached));
      store<i32>(codes + 4 * count++, code);
      start = 0;
    }
    afterSpace = spaces >> 15;
  }
  return count;
}
