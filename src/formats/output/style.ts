/** How a text format spells values. */
export interface Style {
  readonly missing: string;
  readonly decimalMark: string;
  readonly infinity: string;
  /** What `text` may put around a text. */
  readonly textQuote: string;
  /** Around a time, and around a number whose decimal mark would otherwise split it. */
  readonly timeQuote: string;
  readonly numberQuote: string;
  /** The texts, in any case, that `text` treats otherwise than their characters alone would have it. */
  readonly reserved: readonly string[];
  text(text: string): string;
  /** For a value in a column of type `any`. */
  other(value: unknown): string;
}

const Need = { nothing: 0, quotes: 1, special: 2 } as const;
const BYTES = 256;
const FIRST_BEYOND_ASCII = 128;

function needOf(style: Style, text: string): number {
  try {
    const spelled = style.text(text);
    if (spelled === text) return Need.nothing;
    return spelled === style.textQuote + text + style.textQuote ? Need.quotes : Need.special;
  } catch {
    return Need.special;
  }
}

const tables = new WeakMap<Style, Uint8Array>();

/** The table by which the kernel spells most texts without a string being made. It is learnt by trying `text` out. */
export function needsOf(style: Style): Uint8Array {
  const known = tables.get(style);
  if (known) return known;
  const needs = new Uint8Array(6 * BYTES);
  for (let byte = 0; byte < BYTES; byte++) {
    const character = String.fromCharCode(Math.min(byte, FIRST_BEYOND_ASCII));
    needs[byte] = needOf(style, `x${character}x`);
    // An apostrophe counts only before a formula.
    needs[BYTES + byte] = needOf(style, `${character}x`) | (needOf(style, `${character}=`) & Need.special);
  }
  const lengths = new Int32Array(needs.buffer, 2 * BYTES);
  for (const word of style.reserved.flatMap((word) => [word, word.toUpperCase()])) {
    const bytes = Buffer.from(word);
    lengths[bytes[0]] |= 1 << Math.min(bytes.length, 31);
  }
  tables.set(style, needs);
  return needs;
}
