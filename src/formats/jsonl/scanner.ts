import { type TextList, viewOf } from '../../frame/text-list';
import { type Exported, instantiate, type KernelMemory, reserve } from '../../simd/loader';
import { spelling } from '../csv/field-text';
import { LF } from '../source/line-number';
import { endOfLine } from '../text/lines';

/** The functions are described in `simd/assembly/jsonl`. */
interface JsonlKernels
  extends Exported<'INPUT' | 'MARGIN' | 'REPEATED' | 'UNKNOWN_CODE' | 'ROOT' | 'NODE_BYTES'>,
    Exported<'CELL' | 'IS_EXPLODED' | 'KEY' | 'KEY_LENGTH' | 'KINDS' | 'PARENT'>,
    Exported<'nodesEnd' | 'rowsEnd' | 'kindChanges' | 'isStuck' | 'isRagged' | 'isTooDeep' | 'isFull' | 'isIndexFull'> {
  readonly memory: KernelMemory;
  forgetPaths(): void;
  forgetTexts(): void;
  forgetFault(): void;
  startIndex(address: number, cells: number, repeated: number): void;
  scan(start: number, end: number, rows: number): number;
  readNumbers(cell: number, rows: number, out: number, pending: number): number;
  readTimes(cell: number, rows: number, out: number, pending: number, order: number, hasZone: boolean): number;
  readCodes(cell: number, rows: number, out: number, pending: number, owner: number): number;
}

/** The kinds of JSON value, as the kernels' bits. */
export const Kind = { number: 1, string: 2, boolean: 4, array: 8, nothing: 16 } as const;

/** A path of keys in the lines scanned so far. */
export interface Field {
  readonly path: readonly string[];
  /** Tells `{"a.b": 1}` from `{"a": {"b": 1}}`. */
  readonly key: string;
  /** The offset of its cell in a row of the index. */
  readonly cell: number;
  /** One for each way that the path is spelled or reached. */
  readonly nodes: number[];
}

/** A line that the kernels refused. */
export interface Refusal {
  readonly start: number;
  readonly reason: 'malformed' | 'isRagged' | 'isTooDeep' | 'isFull' | 'isIndexFull';
}

const QUOTE = 34;
const BACKSLASH = 92;
const LAST_ASCII = 127;
const CELL_BYTES = 8;
const MOST_IDLE = 2;
/** WebAssembly memory never shrinks, so a scanner that has met a huge line is not kept. */
const MOST_IDLE_BYTES = 48 << 20;
const idle: Scanner[] = [];

/** The kernels with their memory, and the index of the rows that they last scanned. Offsets are into the input. */
export class Scanner {
  readonly kernels: JsonlKernels = instantiate<JsonlKernels>('jsonl');
  readonly fields = new Map<string, Field>();
  rowCount = 0;
  /** Where the column kernels write: a double for each row, and two words for each. */
  out = 0;
  pending = 0;
  private readonly base = this.kernels.INPUT.value;
  private readonly fieldOfNode = new Map<number, Field>();
  private exploded: readonly string[] = [];
  private encoding: string | undefined;
  private roomBytes = 0;
  private knownNodesEnd = 0;
  private repeatedCells = 0;
  private index = 0;
  private rowBytes = 0;
  private wordView = new Int32Array(0);
  private byteView = Buffer.alloc(0);
  private dataView = viewOf(this.byteView);

  /** A scanner that nothing else uses until it is released. The empty name explodes a line that is an array. */
  static take(exploded: readonly string[], encoding: string | undefined): Scanner {
    const scanner = idle.pop() ?? new Scanner();
    scanner.kernels.forgetPaths();
    scanner.kernels.forgetTexts();
    scanner.fields.clear();
    scanner.fieldOfNode.clear();
    Object.assign(scanner, {
      exploded,
      encoding,
      repeatedCells: 0,
      roomBytes: 0,
      knownNodesEnd: scanner.kernels.ROOT.value,
    });
    scanner.adoptNodes();
    return scanner;
  }

  release(): void {
    if (idle.length < MOST_IDLE && this.words.byteLength < MOST_IDLE_BYTES) idle.push(this);
  }

  /** All the memory. Growing empties the old views, so ask again after calling a kernel. */
  get words(): Int32Array {
    if (this.wordView.length === 0) this.wordView = new Int32Array(this.kernels.memory.buffer);
    return this.wordView;
  }

  private get bytes(): Buffer {
    if (this.byteView.length === 0) {
      this.byteView = Buffer.from(this.kernels.memory.buffer);
      this.dataView = viewOf(this.byteView);
    }
    return this.byteView;
  }

  get input(): Buffer {
    return this.bytes.subarray(this.base, this.base + this.roomBytes);
  }

  readonly room = (size: number): Buffer => {
    this.roomBytes = Math.max(this.roomBytes, size + 1);
    this.index = (this.base + this.roomBytes + 2 * this.kernels.MARGIN.value) & ~63;
    reserve(this.kernels.memory, this.index);
    return this.input;
  };

  /** The kernels need the last line of a file to end like any other. */
  endLine(at: number): void {
    this.bytes[this.base + at] = LF;
  }

  /** Indexes lines from `start`, up to `end` or as many as fit. A new key needs a cell, and so a second pass. */
  scan(start: number, end: number): { stop: number; refusals: Refusal[] } {
    const { kernels, base } = this;
    for (;;) {
      this.rowBytes = CELL_BYTES * (this.fields.size + 1);
      kernels.startIndex(this.index, this.fields.size + 1, this.repeatedCells);
      const refusals: Refusal[] = [];
      let stop = kernels.scan(base + start, base + end, this.index) - base;
      while (kernels.isStuck.value) {
        const reason = (['isRagged', 'isTooDeep', 'isFull', 'isIndexFull'] as const).find(
          (flag) => kernels[flag].value,
        );
        kernels.forgetFault();
        refusals.push({ start: stop, reason: reason ?? 'malformed' });
        if (reason && reason !== 'isRagged') return { stop, refusals };
        stop = kernels.scan(base + endOfLine(this.input, stop), base + end, kernels.rowsEnd.value) - base;
      }
      if (this.adoptNodes()) continue;
      this.rowCount = (kernels.rowsEnd.value - this.index) / this.rowBytes;
      this.out = kernels.rowsEnd.value;
      this.pending = this.out + 8 * this.rowCount;
      reserve(kernels.memory, this.pending + 8 * this.rowCount);
      return { stop, refusals };
    }
  }

  kindsOf({ nodes }: Field): number {
    const offset = this.kernels.KINDS.value;
    return nodes.reduce((kinds, node) => kinds | this.words[(node + offset) >> 2], 0);
  }

  /** Negative for a value that is missing. */
  startOf({ cell }: Field, row: number): number {
    return this.words[(this.index + row * this.rowBytes + cell) >> 2] - this.base;
  }

  /** The value's JSON as it stands in the file; `null` for one that is missing. */
  jsonAt({ cell }: Field, row: number): string | null {
    const at = (this.index + row * this.rowBytes + cell) >> 2;
    const { words } = this;
    return words[at] === 0 ? null : spelling(this.bytes, words[at], words[at + 1], this.encoding);
  }

  /** Adds the value to the list if it is a string of ASCII without escapes, and says whether it was. */
  addPlainText({ cell }: Field, row: number, list: TextList): boolean {
    const at = (this.index + row * this.rowBytes + cell) >> 2;
    const { words, bytes } = this;
    const start = words[at] + 1;
    const end = words[at + 1] - 1;
    if (bytes[end] !== QUOTE) return false;
    for (let next = start; next < end; next++) if (bytes[next] === BACKSLASH || bytes[next] > LAST_ASCII) return false;
    list.addBytes(this.dataView, start, end);
    return true;
  }

  private adoptNodes(): boolean {
    const { kernels, words } = this;
    const end = kernels.nodesEnd.value;
    const hasNew = this.knownNodesEnd < end;
    for (let node = this.knownNodesEnd; node < end; node += kernels.NODE_BYTES.value) {
      const [parent, key, length] = [kernels.PARENT, kernels.KEY, kernels.KEY_LENGTH].map(
        ({ value }) => words[(node + value) >> 2],
      );
      const above = this.fieldOfNode.get(parent)?.path ?? [];
      const field = this.fieldAt(
        length > 0 ? [...above, JSON.parse(spelling(this.bytes, key, key + length, this.encoding))] : above,
      );
      const isItem = length === 0 && parent !== 0;
      field.nodes.push(node);
      this.fieldOfNode.set(node, field);
      words[(node + kernels.CELL.value) >> 2] = field.cell;
      // The second pass finds the kinds again, and no longer takes an exploded array for a value.
      words[(node + kernels.KINDS.value) >> 2] = 0;
      words[(node + kernels.IS_EXPLODED.value) >> 2] = Number(!isItem && this.isExploded(field.path));
    }
    this.knownNodesEnd = end;
    return hasNew;
  }

  private isExploded(path: readonly string[]): boolean {
    return this.exploded.includes(path.join('.'));
  }

  private fieldAt(path: readonly string[]): Field {
    const key = JSON.stringify(path);
    const known = this.fields.get(key);
    if (known) return known;
    const field = { path, key, cell: CELL_BYTES * (this.fields.size + 1), nodes: [] };
    this.fields.set(key, field);
    const isInside = [...path, ''].some((_, depth) => this.isExploded(path.slice(0, depth)));
    if (!isInside) this.words[(this.kernels.REPEATED.value >> 2) + this.repeatedCells++] = field.cell;
    return field;
  }
}
