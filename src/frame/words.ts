import { badOption } from '../common/options';
import { type Exported, instantiate, type KernelMemory, reserve } from '../simd/loader';
import { Column } from './column';
import { concatColumns } from './concat';
import { TextList, viewOf } from './text-list';

/** Described in `simd/assembly/words`. */
interface WordKernels extends Exported<'pendingCount' | 'generation' | 'UNKNOWN_CODE'> {
  readonly memory: KernelMemory;
  freeStart(): number;
  readWords(text: number, length: number, codes: number, pending: number): number;
}

const PADDING = 32;
const LINES_PER_PASS = 8192;

/** Its dictionary lasts as long as the kernels' cache of it, so that chunks join without recoding. */
class WordCutter {
  private readonly kernels = instantiate<WordKernels>('words');
  private readonly start = this.kernels.freeStart();
  private known = new TextList();
  private generation = 0;

  cut(text: string): Column {
    const { kernels, start } = this;
    const length = Buffer.byteLength(text);
    const mostWords = (length >>> 1) + 1;
    const codesAt = start + PADDING * (2 + Math.ceil(length / PADDING));
    const pendingAt = codesAt + 4 * mostWords;
    reserve(kernels.memory, pendingAt + 16 * mostWords);
    const [bytes, words] = [Buffer.from(kernels.memory.buffer), new Int32Array(kernels.memory.buffer)];
    bytes.write(text, start);
    bytes.fill(' ', start + length, codesAt);
    const count = kernels.readWords(start, length, codesAt, pendingAt);
    if (kernels.generation.value !== this.generation) {
      [this.known, this.generation] = [new TextList(), kernels.generation.value];
    }
    const values = words.slice(codesAt / 4, codesAt / 4 + count);
    const view = viewOf(bytes);
    const unknown = kernels.UNKNOWN_CODE.value;
    for (let at = pendingAt / 4, end = at + 4 * kernels.pendingCount.value; at < end; at += 4) {
      const cached = words[at + 3] / 4;
      const isNew = cached === 0 || words[cached] === unknown;
      const code = isNew ? this.known.addBytes(view, words[at + 1], words[at + 2]) : words[cached];
      if (cached !== 0) words[cached] = code;
      values[words[at]] = code;
    }
    return Column.of({ type: 'text', values, dictionary: this.known });
  }
}

let cutter: WordCutter | undefined;

/**
 * The words of the lines, in order, as one column. Words are what lies between ASCII white space. It is several times
 * as fast as `split`, because it makes no string for a word.
 *
 * @example mapreduce('books/', (_, lines) => keyval(splitWords(lines), 1), count, { combine: true })
 */
export function splitWords(lines: readonly (string | null)[] | Column): Column {
  const texts = lines instanceof Column && lines.type === 'text' ? lines.toArray() : lines;
  if (!Array.isArray(texts)) throw badOption('lines', lines, 'an array of strings, or a column of text');
  cutter ??= new WordCutter();
  const parts: Column[] = [];
  for (let start = 0; start < texts.length; start += LINES_PER_PASS) {
    parts.push(cutter.cut(texts.slice(start, start + LINES_PER_PASS).join('\n')));
  }
  return concatColumns(parts);
}
