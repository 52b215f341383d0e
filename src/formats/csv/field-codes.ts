import type { Scanner } from './scanner';

const MOST_ENTRIES = 1 << 17;
const MOST_BYTES = 8 * 1024 * 1024;

/** Gives each spelling of one field a code, asking `Entries` only about those that the kernels have not cached. */
export class FieldCodes<Entries extends { codeOf(input: Buffer, start: number, end: number): number }> {
  entries: Entries;
  private asked = 0;
  private bytes = 0;
  private rows = 0;
  /** Set once nearly every spelling has been a new one, so that the cache costs more than it saves. */
  private isUncached = false;

  constructor(
    private readonly scanner: Scanner,
    private readonly field: number,
    private readonly newEntries: () => Entries,
  ) {
    this.entries = newEntries();
  }

  /** Fills `scanner.codes` for the first `count` rows, or the first `count` pending ones. */
  read(count: number, arePending: boolean): void {
    const { scanner, field } = this;
    this.isUncached ||= this.asked > MOST_ENTRIES / 2 && this.asked > 0.9 * this.rows;
    // Starting afresh bounds the memory of a field whose values hardly repeat.
    if (this.asked > MOST_ENTRIES || this.bytes > MOST_BYTES) {
      [this.entries, this.asked, this.bytes, this.rows] = [this.newEntries(), 0, 0, 0];
      scanner.kernels.forgetTexts();
    }
    this.rows += count;
    if (this.isUncached && !arePending) {
      for (let row = 0; row < count; row++) scanner.codes[row] = this.ask(row);
      return;
    }
    const unknown = scanner.kernels.readCodes(field, field, count, arePending);
    const { pending, words, codes, unknownCode } = scanner;
    for (let index = 0; index < unknown; index++) {
      const row = pending[2 * index];
      const cached = pending[2 * index + 1] >> 2;
      let code = cached === 0 ? unknownCode : words[cached];
      if (code === unknownCode) {
        code = this.ask(row);
        if (cached !== 0) words[cached] = code;
      }
      codes[row] = code;
    }
  }

  private ask(row: number): number {
    const { scanner, field } = this;
    const start = scanner.fieldStart(row, field);
    const end = scanner.fieldStart(row, field + 1) - 1;
    this.asked++;
    this.bytes += end - start;
    return this.entries.codeOf(scanner.input, start, end);
  }
}
