import { type Cell, Column } from '../../frame/column';
import type { TextData } from '../../frame/column-data';
import { groupRows } from '../../frame/group';
import { type Items, itemAt } from '../../frame/items';
import { keyIdentity } from '../../frame/key-identity';
import type { TextList } from '../../frame/text-list';

/** Finds the group of each row, chunk after chunk. Groups are positive numbers, made when a key is first seen. */
export class GroupIndex {
  readonly keys: Cell[] = [];
  readonly groups: number[] = [];
  private readonly known = new Map<string | number, number>();
  private dictionary: TextList | undefined;
  /** The group of each code of `dictionary`, one place on for the missing code; 0 until it is looked up. */
  private byCode = new Int32Array(0);
  private buffer = new Int32Array(0);

  constructor(private readonly newGroup: (index: number) => number) {}

  private groupAt(keys: Items, row: number): number {
    const key = itemAt(keys, row);
    const identity = typeof key === 'number' ? key : keyIdentity(key);
    let group = this.known.get(identity);
    if (group === undefined) {
      group = this.newGroup(this.keys.length);
      this.known.set(identity, group);
      this.keys.push(key);
      this.groups.push(group);
    }
    return group;
  }

  // The chunks of a file share a dictionary, so a key is looked up once and not once a chunk.
  private fillByCode(keys: Column, { values, dictionary }: TextData, into: Int32Array): void {
    if (dictionary !== this.dictionary || dictionary.length >= this.byCode.length) {
      this.dictionary = dictionary;
      this.byCode = new Int32Array(2 * dictionary.length + 2);
    }
    const { byCode } = this;
    for (let row = 0; row < values.length; row++) {
      const slot = values[row] + 1;
      if (byCode[slot] === 0) byCode[slot] = this.groupAt(keys, row);
      into[row] = byCode[slot];
    }
  }

  /** One group when there is one key. The array is valid until the next call. */
  groupsOf(keys: Items): Int32Array | number {
    if (keys.length === 1) return this.groupAt(keys, 0);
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
