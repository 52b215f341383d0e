import { type Cell, Column } from '../../frame/column';
import type { TextData } from '../../frame/column-data';
import { groupRows } from '../../frame/group';
import { type Items, itemAt } from '../../frame/items';
import { keyIdentity } from '../../frame/key-identity';
import type { TextList } from '../../frame/text-list';

/** They are if they equal themselves one place on, which the runtime checks many at a time. */
function areAllEqual({ buffer, byteOffset, byteLength }: Int32Array): boolean {
  const from = (start: number): Uint8Array => new Uint8Array(buffer, byteOffset + start, byteLength - 4);
  return Buffer.compare(from(0), from(4)) === 0;
}

/** Stops at the first code that has no group yet, and gives its row. A loop without a call in it is much the faster. */
function fillKnown(codes: Int32Array, from: number, byCode: Int32Array, into: Int32Array): number {
  const { length } = codes;
  for (let row = from; row < length; row++) {
    const group = byCode[codes[row] + 1];
    if (group === 0) return row;
    into[row] = group;
  }
  return length;
}

/** Finds the group of each row, chunk after chunk. Groups are positive numbers, made when a key is first seen. */
export class GroupIndex {
  readonly keys: Cell[] = [];
  readonly groups: number[] = [];
  private readonly byValue = new Map<string | number, number>();
  private readonly byIdentity = new Map<string | number, number>();
  private dictionary: TextList | undefined;
  /** The group of each code of `dictionary`, one place on for the missing code; 0 until it is looked up. */
  private byCode = new Int32Array(0);
  private buffer = new Int32Array(0);

  constructor(private readonly newGroup: (index: number) => number) {}

  private groupAt(keys: Items, row: number): number {
    const key = itemAt(keys, row);
    const isPlain = typeof key === 'number' || typeof key === 'string';
    const known = isPlain ? this.byValue : this.byIdentity;
    const identity = isPlain ? key : keyIdentity(key);
    let group = known.get(identity);
    if (group === undefined) {
      group = this.newGroup(this.keys.length);
      known.set(identity, group);
      this.keys.push(key);
      this.groups.push(group);
    }
    return group;
  }

  // The chunks of a file share a dictionary, so a key is looked up once and not once a chunk.
  private fillByCode(keys: Column, { values, dictionary }: TextData, into: Int32Array): void {
    if (dictionary !== this.dictionary || dictionary.length >= this.byCode.length) {
      const kept = dictionary === this.dictionary ? this.byCode : [];
      this.dictionary = dictionary;
      this.byCode = new Int32Array(2 * dictionary.length + 2);
      this.byCode.set(kept);
    }
    const { byCode } = this;
    for (let row = fillKnown(values, 0, byCode, into); row < values.length; row = fillKnown(values, row, byCode, into))
      byCode[values[row] + 1] = this.groupAt(keys, row);
  }

  /** There is at least one key. A number is the group of all. The array is valid until the next call. */
  groupsOf(keys: Items): Int32Array | number {
    if (keys.length === 1 || (keys instanceof Column && keys.data.type === 'text' && areAllEqual(keys.data.values)))
      return this.groupAt(keys, 0);
    if (this.buffer.length < keys.length) this.buffer = new Int32Array(2 * keys.length);
    const into = this.buffer;
    if (keys instanceof Column && keys.data.type === 'text') {
      this.fillByCode(keys, keys.data, into);
    } else {
      const { ids, firstRows } = groupRows(keys);
      const groups = firstRows.map((row) => this.groupAt(keys, row));
      for (let row = 0; row < ids.length; row++) into[row] = groups[ids[row]];
    }
    return into;
  }
}
