import { MISSING_CODE } from '../../frame/column-data';
import { TextList, viewOf } from '../../frame/text-list';
import { fieldText, isMissingWord, isQuoted, MISSING_WORDS, spelling } from './field-text';
import type { CsvDetail } from './plan-types';
import type { FieldRules } from './values';

const SPACE = 32;
const APOSTROPHE = 39;
const LAST_ASCII = 127;

const lengthBit = (length: number): number => 1 << Math.min(length, 31);

/** The dictionary of one text field. Plain ASCII goes into it as bytes, and all else by way of a string. */
export class TextEntries {
  readonly dictionary = new TextList();
  /** By first byte, a bit for each length that a word for "missing" has. */
  private readonly suspects = new Int32Array(LAST_ASCII + 1);
  private readonly quote: number;
  private input: Buffer | undefined;
  private view!: DataView;

  constructor(
    private readonly detail: CsvDetail,
    private readonly rules: FieldRules,
  ) {
    this.quote = detail.layout.quote?.charCodeAt(0) ?? -1;
    for (const word of [...MISSING_WORDS, ...rules.markers.texts]) {
      if (word.charCodeAt(0) <= LAST_ASCII) this.suspects[word.charCodeAt(0)] |= lengthBit(word.length);
    }
  }

  codeOf(input: Buffer, start: number, end: number): number {
    const inset = Number(input[start] === this.quote && input[end - 1] === this.quote);
    if (!this.isPlain(input, start + inset, end - inset)) {
      return this.codeOfSpelling(spelling(input, start, end, this.detail.source.encoding));
    }
    if (input !== this.input) [this.input, this.view] = [input, viewOf(input)];
    return this.dictionary.addBytes(this.view, start + inset, end - inset);
  }

  /** Whether these bytes surely are the text, with nothing to trim, unescape, decode or take as missing. */
  private isPlain(input: Buffer, start: number, end: number): boolean {
    const { quote } = this;
    const first = input[start];
    if (end <= start || first <= SPACE || first === APOSTROPHE || input[end - 1] <= SPACE) return false;
    for (let at = start; at < end; at++) if (input[at] > LAST_ASCII || input[at] === quote) return false;
    return (this.suspects[first] & lengthBit(end - start)) === 0;
  }

  private codeOfSpelling(spelled: string): number {
    const { column, markers } = this.rules;
    const { quote } = this.detail.layout;
    const text = fieldText(spelled, quote);
    const isWord = text === '' || (column.basis !== 'declared' && isMissingWord(text));
    const isMissing = markers.texts.has(text) || (isWord && !isQuoted(spelled.trim(), quote));
    return isMissing ? MISSING_CODE : this.dictionary.add(text);
  }
}
