import { TsmrError } from '../common/errors';
import { type Cell, Column } from './column';
import { isPlainObject } from './column-data';
import { Frame } from './frame';
import { asCompoundKeys, asItems, type Items, isMany, itemsToArray, toContainer } from './items';

/** A batch of key-value pairs, held as two parallel collections. Make one with `keyval`. */
export class KeyVal {
  /** @internal With `isLoose`, the sides are short plain arrays, and not yet columns. */
  constructor(keySide: unknown, valueSide: unknown, isLoose = false, notes = NO_NOTES, hasNullKey = false) {
    this.hasNullKey = hasNullKey;
    this.keySide = keySide;
    this.valueSide = valueSide;
    this.isLoose = isLoose;
    this.notes = notes;
  }

  /** @internal */
  readonly keySide: unknown;
  /** @internal */
  readonly valueSide: unknown;
  /** @internal A reduce emits a few pairs millions of times, and columns for each would cost more than the job. */
  readonly isLoose: boolean;
  /**
   * @internal Made by `keyval(null, values)`. That passes on a keyless chunk, but where keys are expected (in a
   * reduce, or on the way to one) it names the missing key.
   */
  readonly hasNullKey: boolean;
  /** What was inferred, skipped or suspicious in reading these pairs. */
  readonly notes: readonly string[];

  /** @internal The sides are equally long. */
  static of(keys: Items | null, values: Items): KeyVal {
    return new KeyVal(keys, values);
  }

  /** @internal */
  static underNullKey(values: Items): KeyVal {
    return new KeyVal(null, values, false, NO_NOTES, true);
  }

  /** @internal */
  static empty(): KeyVal {
    return KeyVal.of(null, Column.from([]));
  }

  /** @internal */
  get keyItems(): Items | null {
    return this.isLoose ? asCompoundKeys(Column.from(this.keySide as unknown[])) : (this.keySide as Items | null);
  }

  /** @internal */
  get valueItems(): Items {
    return this.isLoose ? Column.from(this.valueSide as unknown[]) : (this.valueSide as Items);
  }

  /** A `Frame` of compound keys, or an array (typed, for numbers); `null` when the batch is keyless. */
  get keys(): Cell {
    const keys = this.keyItems;
    return keys && toContainer(keys);
  }

  /** A `Frame`, or an array (typed, for numbers). */
  get values(): Cell {
    return toContainer(this.valueItems);
  }

  get length(): number {
    return (this.valueSide as Items | unknown[]).length;
  }

  /** Plain `[key, value]` arrays. A row of a frame is an object, and what is missing is `null`. */
  pairs(): [Cell, Cell][] {
    const keyItems = this.keyItems;
    const keys = keyItems && itemsToArray(keyItems);
    return itemsToArray(this.valueItems).map((value, row) => [keys ? keys[row] : null, value]);
  }

  /**
   * The key columns and then the value columns. Plain keys are named `key`, plain values `value`, and objects give
   * a column for each field. A key column that is named like a value column gets the prefix `key.`.
   */
  toFrame(): Frame {
    const keyItems = this.keyItems;
    const values = tabulate(this.valueItems, 'value');
    if (!keyItems) return values.withNotes(this.notes);
    const keys = tabulate(keyItems, 'key');
    const taken = new Set(values.columns);
    const keyNames = keys.columns.map((name) => {
      let free = name;
      while (taken.has(free)) free = `key.${free}`;
      taken.add(free);
      return free;
    });
    return new Frame([...keyNames, ...values.columns], [...keys.vectors, ...values.vectors], this.length, this.notes);
  }

  /** @internal For `console.log`. */
  [Symbol.for('nodejs.util.inspect.custom')](): unknown {
    return this.toFrame();
  }

  /** @internal */
  slice(start: number, end: number): KeyVal {
    return KeyVal.of(this.keyItems?.slice(start, end) ?? null, this.valueItems.slice(start, end));
  }

  /** @internal */
  take(rows: Int32Array): KeyVal {
    return KeyVal.of(this.keyItems?.take(rows) ?? null, this.valueItems.take(rows));
  }

  /** @internal Computes every column now, so that the batch outlives the chunk that it came from. */
  materialize(): this {
    if (this.isLoose) return this;
    this.keyItems?.materialize();
    this.valueItems.materialize();
    return this;
  }

  /** @internal */
  withNotes(notes: readonly string[]): KeyVal {
    const values = this.valueItems;
    return new KeyVal(this.keyItems, values instanceof Frame ? values.withNotes(notes) : values, false, notes);
  }
}

const NO_NOTES: readonly string[] = [];

function tabulate(items: Items, name: string): Frame {
  if (items instanceof Frame) return items;
  const rows = items.type === 'any' ? items.toArray() : [];
  const areRows = rows.some(isPlainObject) && rows.every((row) => row === null || isPlainObject(row));
  return areRows ? Frame.from(rows.map((row) => row ?? {})) : new Frame([name], [items]);
}

function recycledLength(keyCount: number, valueCount: number): number {
  const shorter = Math.min(keyCount, valueCount);
  const longer = Math.max(keyCount, valueCount);
  if (shorter === 0 && longer <= 1) return 0;
  if (longer % shorter === 0) return longer;
  throw new TsmrError(
    'BAD_ARGUMENT',
    `keyval was given ${keyCount} keys and ${valueCount} values. The shorter side repeats only when it divides ` +
      'the longer. To emit an array as one value, wrap it: keyval(key, [array]).',
  );
}

const FEW_ITEMS = 32;

/** One item or a short plain array as an array of its own, and otherwise `null`. */
function asFew(side: unknown): unknown[] | null {
  if (Array.isArray(side)) return side.length <= FEW_ITEMS ? side.slice() : null;
  return isMany(side) ? null : [side];
}

function repeatFew(items: unknown[], length: number): unknown[] {
  if (length === 0) return [];
  for (const period = items.length; items.length < length;) items.push(items[items.length - period]);
  return items;
}

/**
 * A batch of pairs. An array, typed array, `Column` or frame is many items, and anything else is one. The shorter
 * side repeats, so `keyval('pump', frame)` labels every row and `keyval(words, 1)` counts every word.
 */
export function keyval(keys: unknown, values: unknown): KeyVal;
/** A batch of values without keys. */
export function keyval(values: unknown): KeyVal;
export function keyval(...sides: unknown[]): KeyVal {
  if (sides.length < 2) return KeyVal.of(null, asItems(sides[0]) ?? Column.from(sides));
  const key = sides[0];
  const value = sides[1];
  if (key === null && isMany(value)) return KeyVal.underNullKey(asItems(value) as Items);
  const fewKeys = asFew(key);
  const fewValues = asFew(value);
  if (fewKeys && fewValues) {
    const count = recycledLength(fewKeys.length, fewValues.length);
    return new KeyVal(repeatFew(fewKeys, count), repeatFew(fewValues, count), true);
  }
  const values = asItems(value) ?? Column.from([value]);
  const keys = asCompoundKeys(asItems(key) ?? Column.from([key]));
  const length = recycledLength(keys.length, values.length);
  return KeyVal.of(keys.repeat(length), values.repeat(length));
}

/** The keys of a batch, as in rmr2. The same as `batch.keys`. */
export function keys(batch: KeyVal): Cell {
  return batch.keys;
}

/** The values of a batch, as in rmr2. The same as `batch.values`. */
export function values(batch: KeyVal): Cell {
  return batch.values;
}
