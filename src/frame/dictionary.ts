import { hashText, TABLE_SEED } from './hash';

/**
 * Gives each distinct string a code, in order of first appearance. Not a `Map`, which stops at 16.7 million entries
 * and reads every string that shares a bucket; here a slot holds the hash beside the code.
 */
export class DictionaryBuilder {
  readonly dictionary: string[] = [];
  /** Pairs of a hash and a code plus one. */
  private slots = new Int32Array(16);

  codeOf(text: string): number {
    const { slots, dictionary } = this;
    const hash = hashText(text, TABLE_SEED);
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && dictionary[slots[slot + 1] - 1] === text) return slots[slot + 1] - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = dictionary.push(text);
    if (4 * dictionary.length > slots.length) this.grow();
    return dictionary.length - 1;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * (old.length < 2 ** 16 ? 4 : 2));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
