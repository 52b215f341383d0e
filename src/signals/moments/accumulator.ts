import { orderOfNumbers } from '../../frame/sort-numbers';
import { instantiate, type KernelMemory } from '../../simd/loader';
import { rowsIn, Summary } from './summary';

/** Signal `a` is paired with `b` when `a < leads`, `b >= partnersFrom` and `a < b`. */
export interface Shape {
  readonly signals: number;
  readonly leads: number;
  readonly partnersFrom: number;
}

const AXES = ['none', 'time', 'rows'] as const;

/** What a group's rows are sketched along, to judge significance later. */
export type Axis = (typeof AXES)[number];

/**
 * Groups on their way from a task. Each has four `bounds` in `doubles`: the start and the length of its state, and
 * those of its buckets. Fewer rows than a block take less room than their state, so they travel as they are: the
 * state is then empty, and the rows stand in place of the buckets.
 */
export interface Saved {
  readonly doubles: Float64Array;
  readonly bounds: Int32Array;
}

interface Kernels {
  readonly memory: KernelMemory;
  start(signals: number, leads: number, partnersFrom: number, stride: number): number;
  setAxis(axis: number): void;
  newGroup(position: number): number;
  stateOf(group: number): number;
  clearGroup(group: number): void;
  addInbox(rows: number): void;
  settle(group: number): void;
  roomForRows(group: number, rows: number): number;
  mergeState(group: number, other: number): void;
  allocate(bytes: number): number;
  bytesInUse(): number;
  stateBytes(): number;
  bucketBytes(): number;
}

const INBOX_ROWS = 512;
/** In doubles. The odd cache line keeps the columns out of each other's cache sets. */
const STRIDE = INBOX_ROWS + 8;
// Fields of `assembly/moments/layout`, in 32-bit words.
const GROUP = { rowCount: 2, rows: 4, state: 5 };
const STATE = { bucketCount: 4, buckets: 6 };
export const MOST_BUCKETS = 128;
const SPARE_BYTES = 2 ** 27;

// Memory that is used again costs no page faults, and does not wait for the garbage collector.
let spare: Kernels | undefined;

export function hasState({ bounds }: Saved, index: number): boolean {
  return bounds[4 * index + 1] > 0;
}

/** Mergeable centred co-moments, over complete pairs, for any number of groups. A group is a number that stands for it. */
export class Accumulator {
  private readonly kernels: Kernels = spare ?? instantiate<Kernels>('moments');
  /** Where the columns of signals, of times and of groups start, in doubles. */
  private readonly inbox: { signals: number; times: number; owners: number };
  /** In doubles: the signals in whole panels of four, and the time. */
  private readonly rowLength: number;
  private waiting = 0;
  private mergedAt = 0;
  private views = { doubles: new Float64Array(0), words: new Int32Array(0) };

  constructor(
    private readonly shape: Shape,
    private axis: Axis,
  ) {
    spare = undefined;
    const signals = this.kernels.start(shape.signals, shape.leads, shape.partnersFrom, 8 * STRIDE) / 8;
    this.kernels.setAxis(AXES.indexOf(axis));
    this.rowLength = 4 * Math.ceil(shape.signals / 4) + 1;
    this.inbox = { signals, times: signals + (this.rowLength - 1) * STRIDE, owners: signals + this.rowLength * STRIDE };
  }

  /** Any call of a kernel may grow the memory, which empties its views. */
  private get memory(): { doubles: Float64Array; words: Int32Array } {
    if (this.views.doubles.length === 0) {
      const { buffer } = this.kernels.memory;
      this.views = { doubles: new Float64Array(buffer), words: new Int32Array(buffer) };
    }
    return this.views;
  }

  get bytesInUse(): number {
    return this.kernels.bytesInUse();
  }

  /** `position` is the number of rows that the group has before those that are added here. */
  newGroup(position = 0): number {
    return this.kernels.newGroup(position);
  }

  /** Empties the only group, to be filled again along this axis. */
  restart(group: number, axis: Axis): void {
    this.axis = axis;
    this.kernels.setAxis(AXES.indexOf(axis));
    this.kernels.clearGroup(group);
  }

  /** `columns` has an array for each signal. `groups` is the group of each row, or of all. */
  add(columns: readonly Float64Array[], times: Float64Array | null, groups: Int32Array | number): void {
    const rows = columns[0].length;
    for (let from = 0, to = 0; from < rows; from = to) {
      to = Math.min(rows, from + INBOX_ROWS - this.waiting);
      const { inbox, waiting } = this;
      const { doubles, words } = this.memory;
      for (let signal = 0; signal < columns.length; signal++) {
        const column = columns[signal];
        doubles.set(to - from === rows ? column : column.subarray(from, to), inbox.signals + signal * STRIDE + waiting);
      }
      if (times) doubles.set(times.subarray(from, to), inbox.times + waiting);
      const owners = 2 * inbox.owners + waiting;
      if (typeof groups === 'number') words.fill(groups, owners, owners + to - from);
      else words.set(groups.subarray(from, to), owners);
      this.waiting += to - from;
      if (this.waiting === INBOX_ROWS) this.emptyInbox();
    }
  }

  private emptyInbox(): void {
    this.kernels.addInbox(this.waiting);
    this.waiting = 0;
  }

  private stateBounds(group: number): number[] {
    const { kernels } = this;
    kernels.settle(group);
    const state = kernels.stateOf(group);
    const { words } = this.memory;
    const buckets = words[state / 4 + STATE.bucketCount] * kernels.bucketBytes();
    return [state / 8, kernels.stateBytes() / 8, words[state / 4 + STATE.buckets] / 8, buckets / 8];
  }

  /** Valid until the accumulator is next changed. */
  summary(group: number): Summary {
    this.emptyInbox();
    const [state, stateLength, buckets, bucketsLength] = this.stateBounds(group);
    const { doubles } = this.memory;
    return new Summary(
      this.shape,
      doubles.subarray(state, state + stateLength),
      doubles.subarray(buckets, buckets + bucketsLength),
      this.kernels.bucketBytes(),
    );
  }

  /** Moves the groups together in place, with `room` free doubles after them. Only `release` may follow. */
  save(groups: readonly number[], room: number): Saved {
    this.emptyInbox();
    const bounds = new Int32Array(4 * groups.length);
    for (let index = 0; index < groups.length; index++) {
      const { words } = this.memory;
      const at = groups[index] / 4;
      if (words[at + GROUP.state] !== 0) {
        bounds.set(this.stateBounds(groups[index]), 4 * index);
      } else {
        bounds[4 * index + 2] = words[at + GROUP.rows] / 8;
        bounds[4 * index + 3] = words[at + GROUP.rowCount] * this.rowLength;
      }
    }
    const starts = new Float64Array(2 * groups.length).map((_, part) => bounds[2 * part]);
    this.kernels.allocate(8 * room);
    const { doubles } = this.memory;
    const start = this.inbox.signals;
    let end = start;
    for (const part of orderOfNumbers(starts)) {
      doubles.copyWithin(end, bounds[2 * part], bounds[2 * part] + bounds[2 * part + 1]);
      bounds[2 * part] = end - start;
      end += bounds[2 * part + 1];
    }
    return { doubles: doubles.subarray(start, end + room), bounds };
  }

  /** The number of rows of a saved group. */
  rowsOf(saved: Saved, index: number): number {
    const { doubles, bounds } = saved;
    return hasState(saved, index)
      ? rowsIn(doubles.subarray(bounds[4 * index]))
      : bounds[4 * index + 3] / this.rowLength;
  }

  /** Adds a saved group, whose rows come after those that `group` has. */
  merge(group: number, saved: Saved, index: number): void {
    const { kernels } = this;
    if (!hasState(saved, index)) {
      this.copyIn(saved, 4 * index + 2, kernels.roomForRows(group, this.rowsOf(saved, index)));
      return;
    }
    this.mergedAt ||= kernels.allocate(kernels.stateBytes() + MOST_BUCKETS * kernels.bucketBytes());
    this.copyIn(saved, 4 * index, this.mergedAt);
    if (this.axis !== 'none') this.copyIn(saved, 4 * index + 2, this.mergedAt + kernels.stateBytes());
    kernels.mergeState(group, this.mergedAt);
  }

  private copyIn({ doubles, bounds }: Saved, bound: number, address: number): void {
    this.memory.doubles.set(doubles.subarray(bounds[bound], bounds[bound] + bounds[bound + 1]), address / 8);
  }

  /** Hands the memory to the next accumulator on this thread. This one must not be used afterwards. */
  release(): void {
    if (this.kernels.memory.buffer.byteLength <= SPARE_BYTES) spare = this.kernels;
  }
}
