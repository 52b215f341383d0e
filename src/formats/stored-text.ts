import { isAscii, isUtf8 } from 'node:buffer';
import type { TextData } from '../frame/column-data';
import { TextList } from '../frame/text-list';

function isValid({ bytes, offsets, length }: TextList): boolean {
  const all = bytes.subarray(0, offsets[length]);
  const startsInsideCharacter = (offset: number): boolean => (all[offset] & 0xc0) === 0x80;
  return isAscii(all) || (isUtf8(all) && !offsets.subarray(0, length).some(startsInsideCharacter));
}

/** A column of texts from a file. Bytes that are not UTF-8 become the replacement character. */
export function storedText(values: Int32Array, texts: TextList): TextData {
  return { type: 'text', values, dictionary: isValid(texts) ? texts : TextList.of(texts.map((text) => text)) };
}
