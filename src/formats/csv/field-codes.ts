import type { Scanner } from './scanner';

const MOST_ENTRIES = 1 << 17;
const MOST_BYTES = 8 * 1024 * 1024;

/** Gives each spelling of one field a code, asking `Entries` only about those that the kernels have not cached. */
export class FieldCodes<Entries extends { codeOf(input: Buffer, start: number, end: number): number }> {
  entries: Entries;
  private asked = 0;
  private bytes = 0;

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
    // Starting afresh bounds the memory of a field whose values hardly repeat.
    if (this.asked > MOST_ENTRIES || this.bytes > MOST_BYTES) {
      [this.entries, this.asked, this.bytes] = [this.newEntries(), 0, 0];
      scanner.kernels.forgetTexts();
    }
    const unknown = scanner.kernels.readCodes(field, field, count, arePending);
    const { pending, words, codes, input, unknownCode } = scanner;
    for (let index = 0; index < unknown; index++) {
      const row = pending[2 * index];
      const cached = pending[2 * index + 1] >> 2;
      let code = cached === 0 ? unknownCode : words[cached];
      if (code === unknownCode) {
        const start = scanner.fieldStart(row, field);
        const end = scanner.fieldStart(row, field + 1) - 1;
        code = this.entries.codeOf(input, start, end);
        this.asked++;
        this.bytes += end - start;
        if (cached !== 0) words[cached] = code;
      }
      codes[row] = code;
    }
  }
}
