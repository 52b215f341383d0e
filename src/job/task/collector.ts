import { inspect, types } from 'node:util';
import { TsmrError } from '../../common/errors';
import { batchBytes, type CountedStrings, leastBatchBytes, valueBytes } from '../../frame/byte-size';
import { Column } from '../../frame/column';
import { concatKeyvals } from '../../frame/concat';
import { asCompoundKeys } from '../../frame/items';
import { KeyVal, keyval } from '../../frame/keyval';
import type { Emitted } from '../logic';

// Each batch has a fixed cost, so small ones are joined as they come.
const SMALL_BATCH_ROWS = 64;
const SMALL_BATCHES_JOINED = 256;
const SINGLES_JOINED = 2048;

/** Gathers what a map, combiner or reduce emits, and hands it on in order whenever there is enough. */
export class Collector {
  /** All that was emitted. */
  records = 0;
  /** Set while the key being reduced is the missing one, so that `keyval(key, values)` keeps it. */
  nullIsKey = false;
  private batches: KeyVal[] = [];
  private small: KeyVal[] = [];
  private singleKeys: unknown[] = [];
  private singleValues: unknown[] = [];
  private bytes = 0;
  private readonly counted: CountedStrings = new Map();
  /** A batch without rows, which still tells the columns. */
  private empty: KeyVal | undefined;

  constructor(
    private capacity: number,
    private readonly drain: (batches: KeyVal[]) => Promise<void>,
  ) {}

  /** Returns a promise only when there is something to wait for, since it is called for every key. */
  emit(emitted: Emitted): Promise<void> | undefined {
    if (emitted === null || emitted === undefined) return undefined;
    if (emitted instanceof KeyVal) this.add(emitted);
    else if (types.isPromise(emitted)) return emitted.then((settled) => this.emit(settled));
    else if (types.isGeneratorObject(emitted)) return this.emitYielded(emitted);
    else if (Array.isArray(emitted) && emitted.some((item) => item instanceof KeyVal)) this.add(concatKeyvals(emitted));
    else this.add(keyval(emitted));
    return this.drainIfFull();
  }

  /** What has not been handed on yet. */
  take(): KeyVal[] {
    this.joinSingles();
    this.joinSmall();
    const batches = this.records === 0 && this.empty ? [this.empty] : this.batches;
    this.batches = [];
    this.bytes = 0;
    this.counted.clear();
    return batches;
  }

  /** Takes back what `drain` was given and has shrunk, so that it stays ahead of what is emitted later. */
  putBack(batches: KeyVal[]): void {
    this.batches = batches;
    this.bytes = batches.reduce((total, batch) => total + batchBytes(batch), 0);
  }

  private drainIfFull(): Promise<void> | undefined {
    return this.bytes > this.capacity ? this.drain(this.take()) : undefined;
  }

  private async emitYielded(generator: Generator | AsyncGenerator): Promise<void> {
    for (;;) {
      const next = generator.next();
      const { done, value } = types.isPromise(next) ? await next : next;
      if (done) return this.emit(value);
      if (Array.isArray(value) && value.length === 2) this.addPair(value[0], value[1]);
      else if (value instanceof KeyVal) this.add(value);
      else {
        const given = inspect(value, { depth: 0 });
        throw new TsmrError('BAD_ARGUMENT', `A generator must yield [key, value] or a keyval, not ${given}.`);
      }
      const draining = this.drainIfFull();
      if (draining) await draining;
    }
  }

  private addPair(key: unknown, value: unknown): void {
    this.records++;
    this.bytes += valueBytes(key) + valueBytes(value);
    this.singleValues.push(value);
    if (this.singleKeys.push(key) >= SINGLES_JOINED) this.joinSingles();
  }

  private add(given: KeyVal): void {
    if (given.isLoose) {
      const keys = given.keySide as unknown[];
      const values = given.valueSide as unknown[];
      for (let at = 0; at < keys.length; at++) this.addPair(keys[at], values[at]);
    } else if (given.length === 0) {
      this.empty ??= given.materialize();
    } else {
      const isUnderMissingKey = given.hasNullKey && this.nullIsKey;
      const batch = isUnderMissingKey ? KeyVal.of(Column.missing('number', given.length), given.valueItems) : given;
      this.capacity = Math.max(this.capacity, leastBatchBytes(batch.valueItems));
      this.records += batch.length;
      this.bytes += batchBytes(batch.materialize(), this.counted);
      this.joinSingles();
      this.append(batch);
    }
  }

  private append(batch: KeyVal): void {
    if (batch.length >= SMALL_BATCH_ROWS) {
      this.joinSmall();
      this.batches.push(batch);
    } else if (this.small.push(batch) >= SMALL_BATCHES_JOINED) {
      this.joinSmall();
    }
  }

  private joinSingles(): void {
    if (this.singleKeys.length === 0) return;
    this.append(KeyVal.of(asCompoundKeys(Column.from(this.singleKeys)), Column.from(this.singleValues)));
    this.singleKeys = [];
    this.singleValues = [];
  }

  private joinSmall(): void {
    if (this.small.length > 0) this.batches.push(concatKeyvals(this.small).materialize());
    this.small = [];
  }
}
