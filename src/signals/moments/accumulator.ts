import { orderOfNumbers } from '../../frame/sort-numbers';
import { instantiate, type KernelMemory } from '../../simd/loader';
import { HEADER_BYTES, Summary } from './summary';

/** Signal `a` is paired with `b` when `a < leads`, `b >= partnersFrom` and `a < b`. */
export interface Shape {
  readonly signals: number;
  readonly leads: number;
  readonly partnersFrom: number;
}

/** What a group's rows are sketched along, to judge significance later. */
export type Axis = 'time' | 'rows';

export type GroupParts = [records: Float64Array, buckets: Float64Array];

interface Kernels {
  readonly memory: KernelMemory;
  start(signals: number, leads: number, partnersFrom: number, timed: boolean, stride: number): number;
  newGroup(position: number): number;
  clearGroup(group: number): void;
  addInbox(rows: number): void;
  settle(group: number): void;
  mergeRecords(group: number, other: number): void;
  mergeSketch(group: number, other: number, buckets: number): void;
  allocate(bytes: number): number;
  bytesInUse(): number;
  groupBytes(): number;
  bucketBytes(): number;
}

const INBOX_ROWS = 512;
/** In doubles. The odd cache line keeps the columns out of each other's cache sets. */
const STRIDE = INBOX_ROWS + 8;
// Where a group's header, as 32-bit words, has the number and the address of its buckets.
const BUCKET_COUNT = 4;
const BUCKETS = 6;
export const MOST_BUCKETS = 128;
const SPARE_BYTES = 2 ** 27;

// Memory that is used again costs no page faults, and does not wait for the garbage collector.
let spare: Kernels | undefined;

export function savedGroup(saved: Float64Array, bounds: Int32Array, index: number): GroupParts {
  const part = (at: number): Float64Array => saved.subarray(bounds[at], bounds[at] + bounds[at + 1]);
  return [part(4 * index), part(4 * index + 2)];
}

/** Mergeable centred co-moments, over complete pairs, for any number of groups. A group is a number that stands for it. */
export class Accumulator {
  private readonly kernels: Kernels = spare ?? instantiate<Kernels>('moments');
  /** Where the columns of signals, of times and of groups start, in doubles. */
  private readonly inbox: { signals: number; times: number; owners: number };
  private waiting = 0;
  private savedAt = 0;
  private view: Float64Array = new Float64Array(0);

  constructor(
    readonly shape: Shape,
    axis: Axis,
  ) {
    spare = undefined;
    const signals = this.kernels.start(shape.signals, shape.leads, shape.partnersFrom, axis === 'time', 8 * STRIDE) / 8;
    const times = signals + 4 * Math.ceil(shape.signals / 4) * STRIDE;
    this.inbox = { signals, times, owners: times + STRIDE };
  }

  private get doubles(): Float64Array {
    if (this.view.length === 0) this.view = new Float64Array(this.kernels.memory.buffer);
    return this.view;
  }

  get bytesInUse(): number {
    return this.kernels.bytesInUse();
  }

  /** `position` is the number of rows that the group has before those that are added here. */
  newGroup(position = 0): number {
    return this.kernels.newGroup(position);
  }

  clear(group: number): void {
    this.kernels.clearGroup(group);
  }

  /** `columns` has an array for each signal. `groups` is the group of each row, or of all. */
  add(columns: readonly Float64Array[], times: Float64Array | null, groups: Int32Array | number): void {
    const rows = columns[0].length;
    for (let from = 0, to = 0; from < rows; from = to) {
      to = Math.min(rows, from + INBOX_ROWS - this.waiting);
      const { doubles, inbox, waiting } = this;
      for (let signal = 0; signal < columns.length; signal++) {
        const column = columns[signal];
        doubles.set(to - from === rows ? column : column.subarray(from, to), inbox.signals + signal * STRIDE + waiting);
      }
      if (times) doubles.set(times.subarray(from, to), inbox.times + waiting);
      const owners = new Int32Array(doubles.buffer, 8 * inbox.owners + 4 * waiting, to - from);
      if (typeof groups === 'number') owners.fill(groups);
      else owners.set(groups.subarray(from, to));
      this.waiting += to - from;
      if (this.waiting === INBOX_ROWS) this.emptyInbox();
    }
  }

  private emptyInbox(): void {
    this.kernels.addInbox(this.waiting);
    this.waiting = 0;
  }

  private partsOf(group: number): GroupParts {
    this.emptyInbox();
    this.kernels.settle(group);
    const { doubles, kernels } = this;
    const header = new Int32Array(doubles.buffer, group, HEADER_BYTES / 4);
    return [
      doubles.subarray(group / 8, (group + kernels.groupBytes()) / 8),
      doubles.subarray(header[BUCKETS] / 8, (header[BUCKETS] + header[BUCKET_COUNT] * kernels.bucketBytes()) / 8),
    ];
  }

  /** Valid until the accumulator is next changed. */
  summary(group: number): Summary {
    return new Summary(this.shape, ...this.partsOf(group), this.kernels.bucketBytes());
  }

  /**
   * Moves the groups together in place, which is the last use of this accumulator before `release`. `saved` has
   * `room` free doubles at its end, and `bounds` is what `savedGroup` needs.
   */
  save(groups: readonly number[], room: number): { saved: Float64Array; bounds: Int32Array } {
    const bounds = new Int32Array(4 * groups.length);
    for (const [index, group] of groups.entries()) {
      const [records, buckets] = this.partsOf(group);
      bounds.set([records.byteOffset / 8, records.length, buckets.byteOffset / 8, buckets.length], 4 * index);
    }
    const starts = new Float64Array(2 * groups.length).map((_, part) => bounds[2 * part]);
    this.kernels.allocate(8 * room);
    const { doubles } = this;
    const start = this.inbox.signals;
    let end = start;
    for (const part of orderOfNumbers(starts)) {
      doubles.copyWithin(end, bounds[2 * part], bounds[2 * part] + bounds[2 * part + 1]);
      bounds[2 * part] = end - start;
      end += bounds[2 * part + 1];
    }
    return { saved: doubles.subarray(start, end + room), bounds };
  }

  /** Adds one half of a saved group. Sketches are wanted only for the groups whose moments show a finding. */
  merge(group: number, [records, buckets]: GroupParts, half: 'moments' | 'sketch'): void {
    const { kernels } = this;
    const bytes = kernels.groupBytes();
    this.savedAt ||= kernels.allocate(bytes + MOST_BUCKETS * kernels.bucketBytes());
    this.doubles.set(half === 'moments' ? records : records.subarray(0, HEADER_BYTES / 8), this.savedAt / 8);
    if (half === 'moments') {
      kernels.mergeRecords(group, this.savedAt);
    } else {
      this.doubles.set(buckets, (this.savedAt + bytes) / 8);
      kernels.mergeSketch(group, this.savedAt, this.savedAt + bytes);
    }
  }

  /** Hands the memory to the next accumulator on this thread. This one must not be used afterwards. */
  release(): void {
    if (this.kernels.memory.buffer.byteLength <= SPARE_BYTES) spare = this.kernels;
  }
}
