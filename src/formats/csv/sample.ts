import { TsmrError } from '../../common/errors';
import { formatCount } from '../../common/units';
import { parseClock } from '../../frame/time-text';
import type { Head } from '../source/head';
import { LF } from '../source/line-number';
import { afterLineEnd } from '../source/piece-window';
import { looksLikeTime } from '../time/date-order';
import { fieldText, isPlaceholder, parseBoolean, spelling } from './field-text';
import { numberSpelling } from './number-text';
import type { Dialect } from './plan-types';
import { Scanner } from './scanner';

const MAX_COLUMNS = 100_000;
const LEAST_ALIKE = 8;

/** A `value` is a number, time or boolean: something that a header would hardly hold. */
export type CellKind = 'missing' | 'value' | 'text';

export function kindOf(cell: string): CellKind {
  if (numberSpelling(cell)) return 'value';
  if (isPlaceholder(cell)) return 'missing';
  if (!/\d/.test(cell)) return Number.isNaN(parseBoolean(cell)) ? 'text' : 'value';
  return looksLikeTime(cell) || !Number.isNaN(parseClock(cell)) ? 'value' : 'text';
}

/** One of a file's first lines that is not empty. */
export class SampleLine {
  private knownKinds: CellKind[] | undefined;

  constructor(
    /** Offsets into the head's bytes. */
    readonly start: number,
    readonly end: number,
    /** Without padding and quotes. */
    readonly cells: readonly string[],
    /** How many of the cells are quoted in part only, which means that the separator is wrong. */
    readonly brokenQuotes: number,
    readonly followsEmptyLine: boolean,
  ) {}

  get kinds(): readonly CellKind[] {
    this.knownKinds ??= this.cells.map(kindOf);
    return this.knownKinds;
  }

  /** The number of cells up to the last that is not empty. */
  get filled(): number {
    return this.cells.findLastIndex((cell) => cell !== '') + 1;
  }

  count(kind: CellKind): number {
    return this.kinds.reduce((total, other) => total + Number(other === kind), 0);
  }
}

/** The first whole lines of a head from `from` on, split as the reader will split them. */
export function sampleLines(
  path: string,
  head: Head,
  from: number,
  dialect: Dialect,
  most: { lines: number; cells: number },
): SampleLine[] {
  const scanner = Scanner.take();
  try {
    scanner.use(dialect);
    const input = scanner.room(head.bytes.length + 1);
    let length = head.bytes.copy(input, 0, from);
    if (head.isWholeFile) input[length++] = LF;
    const lineCount = scanner.scan(length, 0);
    const lines: SampleLine[] = [];
    const linesOfWidth = new Map<number, number>();
    for (let line = 0, total = 0; line < lineCount && lines.length < most.lines; line++) {
      const fieldCount = scanner.fieldCount(line);
      const alike = linesOfWidth.get(fieldCount) ?? 0;
      // However wide the rows are, they must outnumber the lines above the table.
      if (total > most.cells && alike >= LEAST_ALIKE && 2 * alike > lines.length) break;
      linesOfWidth.set(fieldCount, alike + Number(fieldCount > 1));
      if (fieldCount > MAX_COLUMNS) {
        throw new TsmrError(
          'LIMIT',
          `${path} has a line of ${formatCount(fieldCount)} fields, past the limit of ${formatCount(MAX_COLUMNS)} columns.`,
        );
      }
      const cells: string[] = [];
      let brokenQuotes = 0;
      for (let field = 0; field < fieldCount; field++) {
        const end = scanner.lineFieldStart(line, field + 1) - 1;
        const spelled = spelling(input, scanner.lineFieldStart(line, field), end, head.source.encoding).trim();
        if ((spelled[0] === dialect.quote) !== (spelled.at(-1) === dialect.quote)) brokenQuotes++;
        cells.push(fieldText(spelled, dialect.quote).trim());
      }
      total += fieldCount;
      if (dialect.separator === ' ' && cells.at(-1) === '') cells.pop();
      const [start, end] = [from + scanner.lineStart(line), from + scanner.lineEnd(line)];
      const followsEmptyLine = start > afterLineEnd(head.bytes, lines.at(-1)?.end ?? start);
      if (cells.some((cell) => cell !== ''))
        lines.push(new SampleLine(start, end, cells, brokenQuotes, followsEmptyLine));
    }
    return lines;
  } finally {
    scanner.release();
  }
}

/** The field count that most of the later lines have, since titles and comments come first. */
export function usualWidth(lines: readonly SampleLine[]): number {
  const votes = new Map<number, number>();
  lines.forEach(({ cells }, index) => {
    const weight = 2 * index >= lines.length - 1 ? 1 : 1 / lines.length;
    votes.set(cells.length, (votes.get(cells.length) ?? 0) + weight);
  });
  return [...votes].reduce((best, vote) => (vote[1] > best[1] ? vote : best), [0, 0])[0];
}
