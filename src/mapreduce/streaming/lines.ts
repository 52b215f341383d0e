// Lines are cut and joined as UTF-8, which is how columns hold text, so that no line becomes a string of its own.
import { Column } from '../../frame/column';
import type { TextData } from '../../frame/column-data';
import { KeyVal } from '../../frame/keyval';
import { distinctText, trimText } from '../../frame/text-data';
import { TextList } from '../../frame/text-list';
import type { Groups } from '../../job/logic';
import { plainKey, sortKeyOf } from './key-fields';
import type { Cut, KeyFields } from './spec';

const BLOCK_BYTES = 256 * 1024;
const LINE_FEED = 10;
/** A line is four texts: its key, the separator, its value and its end. */
const PART = { key: 0, separator: 1, value: 2, end: 3, count: 4 } as const;

export function countLines(block: string): number {
  let count = 0;
  for (let end = block.indexOf('\n'); end >= 0; end = block.indexOf('\n', end + 1)) count++;
  return count;
}

function startsAt(bytes: Buffer, at: number, separator: Buffer): boolean {
  for (let index = 1; index < separator.length; index++) if (bytes[at + index] !== separator[index]) return false;
  return true;
}

/** The parts of each line. One with too few separators is all key. */
function cutLines(block: string, cut: Cut): TextList {
  const [bytes, separator] = [Buffer.from(block), Buffer.from(cut.separator)];
  const offsets = new Int32Array(PART.count * countLines(block) + 1);
  const [first] = separator;
  for (let line = 0, at = 0; at < bytes.length; line += PART.count) {
    let wanted = cut.keyFields;
    while (wanted > 0 && bytes[at] !== LINE_FEED) {
      const isSeparator = bytes[at] === first && startsAt(bytes, at, separator);
      if (isSeparator) wanted--;
      at += isSeparator ? separator.length : 1;
    }
    offsets[line + PART.separator] = wanted === 0 ? at - separator.length : at;
    offsets[line + PART.value] = at;
    while (bytes[at] !== LINE_FEED) at++;
    offsets[line + PART.end] = at++;
    offsets[line + PART.count] = at;
  }
  return new TextList(bytes, offsets);
}

/** Equal texts are stored once, since a counting job repeats both its keys and its values. */
function partOfEach(lines: TextList, part: number): TextData {
  const [values, indexes] = [0, 0].map(() => new Int32Array(lines.length / PART.count));
  for (let row = 0; row < values.length; row++) {
    values[row] = row;
    indexes[row] = PART.count * row + part;
  }
  return distinctText({ type: 'text', values, dictionary: lines.pick(indexes) });
}

function converted(data: TextData, convert: (text: string) => string): TextData {
  return { ...data, dictionary: TextList.of(data.dictionary.map(convert)) };
}

/** A program's lines as pairs for the shuffle. */
export function pairsOf(block: string, cut: Cut, sortBy: KeyFields | null): KeyVal {
  const lines = cutLines(block, cut);
  const keys = partOfEach(lines, PART.key);
  return KeyVal.of(
    Column.of(sortBy ? converted(keys, (key) => sortKeyOf(key, sortBy)) : keys),
    Column.of(partOfEach(lines, PART.value)),
  );
}

/** A program's lines as they are stored: each has the separator, even when its value is empty. */
export function storedLines(block: string, cut: Cut, separator: string): string {
  const lines = cutLines(block, cut);
  const indexes = new Int32Array(lines.length);
  const stored = lines.add(separator);
  for (let at = 0; at < indexes.length; at++) indexes[at] = at % PART.count === PART.separator ? stored : at;
  return lines.pick(indexes).bytes.toString();
}

/** The lines that a combiner or reducer reads, in blocks. */
export function* linesOf(groups: Groups, separator: string, sortBy: KeyFields | null): Generator<string> {
  const [given, values] = [groups.keys, groups.values].map((side) => trimText((side as Column).data as TextData));
  const keys = sortBy ? converted(given, plainKey) : given;
  const texts = TextList.join([TextList.of([separator, '\n']), keys.dictionary, values.dictionary]);
  const [between, lineEnd, firstKey, firstValue] = [0, 1, 2, 2 + keys.dictionary.length];
  const sizeOf = (index: number): number => texts.offsets[index + 1] - texts.offsets[index];
  const indexes = new Int32Array(BLOCK_BYTES / 2);
  const end = groups.offsets[groups.keys.length];
  for (let group = 0, row = groups.offsets[0]; row < end;) {
    let at = 0;
    for (let size = 0; row < end && at < indexes.length && size < BLOCK_BYTES; row++, at += PART.count) {
      while (row === groups.offsets[group + 1]) group++;
      indexes[at + PART.key] = firstKey + keys.values[group];
      indexes[at + PART.separator] = between;
      indexes[at + PART.value] = firstValue + values.values[row];
      indexes[at + PART.end] = lineEnd;
      size += sizeOf(indexes[at + PART.key]) + sizeOf(indexes[at + PART.value]);
    }
    yield texts.pick(indexes.subarray(0, at)).bytes.toString();
  }
}
