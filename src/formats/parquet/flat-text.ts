// Columns of text, from their pages into a dictionary and codes, without making a string.
import { MISSING_CODE, type TextData } from '../../frame/column-data';
import { TextList, viewOf } from '../../frame/text-list';
import { storedText } from '../stored-text';
import { type PageDecoder, readPages, type StoredColumn, type Values } from './pages';
import { unpackCodes } from './unpacking';

const LENGTH_BYTES = 4;
const DELTA_DECODERS = { DELTA_LENGTH_BYTE_ARRAY: 'deltaLengthByteArray', DELTA_BYTE_ARRAY: 'deltaByteArray' };

function addPlain({ bytes, count }: Values, texts: TextList): void {
  const view = viewOf(bytes);
  for (let left = count, end = 0; left > 0; left--) {
    const start = end + LENGTH_BYTES;
    end = start + view.getUint32(end, true);
    if (end > bytes.length) throw new Error('a page is cut short');
    texts.addBytes(view, start, end);
  }
}

function addDeltas({ bytes, encoding, count }: Values, texts: TextList): void {
  const name = DELTA_DECODERS[encoding as keyof typeof DELTA_DECODERS];
  if (!name) throw new Error(`it has text in the encoding ${encoding}`);
  const strings = new Array<Uint8Array>(count);
  require('hyparquet/src/delta.js')[name]({ view: viewOf(bytes), offset: 0 }, count, strings);
  for (const string of strings) texts.addBytes(viewOf(string), 0, string.length);
}

/** The stored dictionary comes first. A writer that gives it up spells the later rows out, and each is an entry. */
export function flatText(column: StoredColumn): TextData {
  const texts = new TextList();
  let dictionarySize = 0;
  const decoder: PageDecoder<Int32Array> = {
    takeDictionary(values: Values): void {
      addPlain(values, texts);
      dictionarySize = texts.length;
    },
    decode(values: Values, into: Int32Array): void {
      if (values.encoding.endsWith('DICTIONARY')) {
        into.set(unpackCodes(values.bytes, values.count, dictionarySize));
        return;
      }
      for (let row = 0; row < into.length; row++) into[row] = texts.length + row;
      (values.encoding === 'PLAIN' ? addPlain : addDeltas)(values, texts);
    },
  };
  return storedText(readPages(column, decoder, new Int32Array(column.rows), MISSING_CODE), texts);
}
