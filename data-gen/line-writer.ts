import { DAY_MS, SECOND_MS } from '../src/common/units';

const CHUNK_BYTES = 1 << 20;
const LONGEST_FIELD = 32;
const [ZERO, POINT, MINUS, COLON, NEWLINE] = Buffer.from('0.-:\n');
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Writes delimited lines straight into bytes, since a string for each number would take most of the time. */
export class LineWriter {
  private readonly buffer: Buffer;
  private readonly separator: number;
  private at = 0;
  private day = NaN;
  private date = '';

  constructor(separator: string, header: readonly string[]) {
    this.separator = separator.charCodeAt(0);
    this.buffer = Buffer.allocUnsafe(CHUNK_BYTES + LONGEST_FIELD * header.length);
    for (const name of header) this.text(name);
    this.endLine();
  }

  /** ASCII of up to 31 characters, written as it is. */
  text(text: string): void {
    this.ascii(text);
    this.endField();
  }

  /** A number with so many decimals and at most 15 digits; nothing for `NaN`. */
  fixed(value: number, decimals: number): void {
    if (!Number.isNaN(value)) {
      const scaled = Math.round(Math.abs(value) * POWERS[decimals]);
      if (value < 0 && scaled > 0) this.buffer[this.at++] = MINUS;
      this.decimal(scaled, decimals);
    }
    this.endField();
  }

  /** As R writes a double: 15 significant digits less trailing zeros, with an exponent when that is shorter. */
  significant(value: number): void {
    if (value < 0) this.buffer[this.at++] = MINUS;
    const size = Math.abs(value);
    let exponent = size === 0 ? 0 : Math.floor(Math.log10(size));
    const scaled = size * (POWERS[14 - exponent] ?? NaN);
    let digits = Math.round(scaled);
    // The product is itself rounded, which decides the last digit only when it lands on a half.
    if (size !== 0 && !(digits > 1e14 && digits < 1e15 && digits - scaled !== 0.5)) {
      [digits, exponent] = size.toExponential(14).replace('.', '').split('e').map(Number);
    }
    let count = 15;
    for (; count > 1 && Number.isInteger(digits / 10); count--) digits /= 10;
    const decimals = count - 1 - exponent;
    const plainWidth = Math.max(1, exponent + 1) + (decimals > 0 ? decimals + 1 : 0);
    if (plainWidth <= count + (count > 1 ? 5 : 4)) {
      this.decimal(digits * POWERS[Math.max(0, -decimals)], Math.max(0, decimals));
    } else {
      this.decimal(digits, count - 1);
      this.ascii(exponent < 0 ? 'e-' : 'e+');
      this.digits(Math.abs(exponent), Math.abs(exponent) < 100 ? 2 : 3);
    }
    this.endField();
  }

  /** Whole seconds in UTC: `2024-01-01T00:00:00Z`, or without `iso`, `2024-01-01 00:00:00`. */
  time(milliseconds: number, iso = true): void {
    const day = Math.floor(milliseconds / DAY_MS);
    if (day !== this.day) {
      this.day = day;
      this.date = new Date(milliseconds).toISOString().slice(0, 10);
    }
    const seconds = ((milliseconds - day * DAY_MS) / SECOND_MS) | 0;
    this.ascii(this.date);
    this.ascii(iso ? 'T' : ' ');
    this.digits(seconds / 3600, 2);
    this.buffer[this.at++] = COLON;
    this.digits((seconds % 3600) / 60, 2);
    this.buffer[this.at++] = COLON;
    this.digits(seconds % 60, 2);
    this.text(iso ? 'Z' : '');
  }

  /** Returns true when a chunk is full, and has to be taken before the next line. */
  endLine(): boolean {
    this.buffer[this.at - 1] = NEWLINE;
    return this.at >= CHUNK_BYTES;
  }

  /** The lines so far. The next line overwrites them. */
  take(): Uint8Array {
    const chunk = this.buffer.subarray(0, this.at);
    this.at = 0;
    return chunk;
  }

  private endField(): void {
    this.buffer[this.at++] = this.separator;
  }

  private ascii(text: string): void {
    for (let index = 0; index < text.length; index++) this.buffer[this.at++] = text.charCodeAt(index);
  }

  /** The whole number `scaled`, with a point before its last `decimals` digits. */
  private decimal(scaled: number, decimals: number): void {
    const whole = Math.floor(scaled / POWERS[decimals]);
    let width = 1;
    while (whole >= POWERS[width]) width++;
    this.digits(whole, width);
    if (decimals === 0) return;
    this.buffer[this.at++] = POINT;
    this.digits(scaled - whole * POWERS[decimals], decimals);
  }

  /** Padded with zeros. Eight digits at a time keep the loop in 32-bit integers. */
  private digits(value: number, width: number): void {
    if (width > 8) {
      const high = Math.floor(value / 1e8);
      this.digits(high, width - 8);
      this.digits(value - high * 1e8, 8);
      return;
    }
    const { buffer, at } = this;
    for (let rest = value | 0, place = at + width - 1; place >= at; place--) {
      const next = (rest / 10) | 0;
      buffer[place] = ZERO + rest - 10 * next;
      rest = next;
    }
    this.at = at + width;
  }
}
