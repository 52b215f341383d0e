import { Column } from '../../frame/column';
import type { TextData } from '../../frame/column-data';
import { KeyVal } from '../../frame/keyval';
import { textData } from '../../frame/text-data';
import { TextList } from '../../frame/text-list';
import type { Groups } from '../../job/logic';
import { plainKey, sortKeyOf } from './key-fields';
import type { Cut, KeyFields } from './spec';

const BLOCK_BYTES = 256 * 1024;

export function countLines(block: string): number {
  let count = 0;
  for (let end = block.indexOf('\n'); end >= 0; end = block.indexOf('\n', end + 1)) count++;
  return count;
}

/** A line with too few separators is all key, and its value is empty. */
function cutLines(block: string, { separator, keyFields }: Cut, take: (key: string, value: string) => void): void {
  for (let start = 0; start < block.length; ) {
    const end = block.indexOf('\n', start);
    // Searched by itself, so that a line without a separator does not cost a search of the rest of the block.
    const line = block.slice(start, end);
    let cut = line.indexOf(separator);
    for (let field = 1; field < keyFields && cut >= 0; field++) cut = line.indexOf(separator, cut + separator.length);
    if (cut >= 0) take(line.slice(0, cut), line.slice(cut + separator.length));
    else take(line, '');
    start = end + 1;
  }
}

/** A program's lines as pairs for the shuffle. */
export function pairsOf(block: string, cut: Cut, sortBy: KeyFields | null): KeyVal {
  const [keys, values]: string[][] = [[], []];
  cutLines(block, cut, (key, value) => {
    keys.push(key);
    values.push(value);
  });
  const plain = textData(keys);
  const dictionary = sortBy ? TextList.of(plain.dictionary.map((key) => sortKeyOf(key, sortBy))) : plain.dictionary;
  return KeyVal.of(Column.of({ ...plain, dictionary }), Column.of(textData(values)));
}

/** A program's lines as they are stored: each has the separator, even when its value is empty. */
export function storedLines(block: string, cut: Cut, separator: string): string {
  let stored = '';
  cutLines(block, cut, (key, value) => {
    stored += `${key}${separator}${value}\n`;
  });
  return stored;
}

/** The lines that a combiner or reducer reads, in blocks. */
export function* linesOf({ keys, offsets, values }: Groups, separator: string): Generator<string> {
  const { values: codes, dictionary } = (values as Column).data as TextData;
  let block = '';
  for (let group = 0; group < keys.length; group++) {
    const start = plainKey((keys as Column).get(group)) + separator;
    for (let row = offsets[group]; row < offsets[group + 1]; ) {
      // Counting jobs repeat one value, and then one line serves the whole run.
      const line = `${start}${dictionary.at(codes[row])}\n`;
      const last = Math.min(offsets[group + 1], row + Math.ceil(BLOCK_BYTES / line.length));
      const first = row;
      while (row < last && codes[row] === codes[first]) row++;
      block += row - first === 1 ? line : line.repeat(row - first);
      if (block.length < BLOCK_BYTES) continue;
      yield block;
      block = '';
    }
  }
  if (block !== '') yield block;
}
