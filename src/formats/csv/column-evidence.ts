import { wordsOf } from '../name-words';
import { type DateOrderEvidence, looksLikeTime } from '../time/date-order';
import { isPlausibleEpoch, isTimeName, type TimeReader } from '../time/time-reader';
import { excerpt, isMissingWord, isPlaceholder, parseBoolean } from './field-text';
import { type Markers, markersOf } from './markers';
import { losesDigits, numberSpelling } from './number-text';
import { type CsvOptions, forColumn } from './options';
import type { ColumnPlan } from './plan-types';

const ID_WORDS = new Set(
  'id uid uuid imei mac serial sn device dev name code tag key host node station site'.split(' '),
);

/** Three words or more are a remark, where a faulty reading is a word or two. */
const PROSE = /^\P{L}*\p{L}+(?:\P{L}+\p{L}+){2}/u;

/** Whether a column's name says that it labels things, so that a word among its numbers is one more label. */
export function isIdName(name: string): boolean {
  const words = wordsOf(name).filter((word) => !['no', 'nr', 'number'].includes(word));
  return ID_WORDS.has(words.at(-1) ?? '') || /^(device|sensor|unit|machine)(id)?$/i.test(name);
}

/** Collects what a column's first values tell of its type. */
export class ColumnEvidence {
  private numbers = 0;
  private epochs = 0;
  private times = 0;
  private booleans = 0;
  private texts = 0;
  private placeholders = 0;
  private remarks = 0;
  private firstRemark = '';
  private firstText: string | undefined;
  /** A value that only text can keep as it is. */
  private needsText: string | undefined;
  private readonly markers: Markers;
  private readonly declared: ColumnPlan['type'] | undefined;
  /** How each number was spelled, for a column of ids. */
  private readonly spellings: Map<number, string> | undefined;

  constructor(
    readonly name: string,
    options: CsvOptions,
    private readonly timeReader: TimeReader,
    private readonly dates: DateOrderEvidence,
  ) {
    const declared = forColumn(options.types, name);
    this.declared = declared === 'string' ? 'text' : declared;
    this.markers = markersOf(options, name);
    this.spellings = isIdName(name) ? new Map() : undefined;
  }

  get count(): number {
    return this.numbers + this.times + this.booleans + this.texts;
  }

  get holdsTimes(): boolean {
    return this.times > 0 && 2 * this.times >= this.count;
  }

  add(cell: string): void {
    if (this.declared === 'text' || isMissingWord(cell) || this.markers.texts.has(cell)) return;
    const { pattern } = this.timeReader;
    if (pattern && !Number.isNaN(pattern.parse(cell))) this.times++;
    else if (numberSpelling(cell)) this.addNumber(cell);
    else if (isPlaceholder(cell)) this.placeholders++;
    else if (!Number.isNaN(parseBoolean(cell))) this.booleans++;
    else if (this.declared === 'time' || looksLikeTime(cell) || this.fitsGivenOrder(cell)) {
      this.times++;
      this.dates.add(cell);
    } else {
      this.texts++;
      this.firstText ??= cell;
      if (/\s/.test(cell) && PROSE.test(cell) && this.remarks++ === 0) this.firstRemark = cell;
    }
  }

  keepAsText(example: string): void {
    this.needsText = example;
  }

  /** `isComplete` says that the values seen are all that a search of the whole input found. */
  decide(isComplete: boolean): { plan: ColumnPlan; note?: string } {
    const { name, numbers, count, declared } = this;
    const seen = (type: ColumnPlan['type']): ColumnPlan => ({ name, type, basis: 'seen' });
    // 20240131 and a spreadsheet's 45322.75 are dates too, so other numbers count from 1970 only if `timeFormat` says so.
    const countsFrom1970 = 2 * this.epochs > numbers || this.timeReader.epochUnit !== undefined;
    if (declared) {
      const isEpoch = declared === 'time' && numbers >= this.times && countsFrom1970;
      return { plan: { name, type: declared, basis: 'declared', isEpoch } };
    }
    const asText = (why: string): { plan: ColumnPlan; note: string } => ({
      plan: seen('text'),
      note: `Column '${name}' is read as text, ${why}. \`types\` can say otherwise.`,
    });
    if (this.needsText !== undefined)
      return asText(`to keep values such as ${excerpt(this.needsText)} as they are spelled`);
    if (count === 0) {
      return {
        plan: isComplete ? seen(this.placeholders > 0 ? 'text' : 'number') : { name, type: 'number', basis: 'open' },
      };
    }
    if (this.booleans === count) return { plan: seen('boolean') };
    if (this.spellings && numbers < count && this.times < count) return { plan: seen('text') };
    if (2 * numbers >= count) {
      if (3 * this.remarks >= count) return asText(`since it holds remarks such as ${excerpt(this.firstRemark)}`);
      const isEpoch = isTimeName(name) && countsFrom1970;
      if (!isEpoch) return { plan: seen('number') };
      return { plan: { ...seen('time'), isEpoch }, note: `Column '${name}' is read as times, counted from 1970.` };
    }
    if (this.holdsTimes) return { plan: seen('time') };
    if (numbers === 0 || this.firstText === undefined) return { plan: seen('text') };
    return asText(`since it holds more values such as ${excerpt(this.firstText)} than numbers`);
  }

  private fitsGivenOrder(cell: string): boolean {
    return isTimeName(this.name) && /\d/.test(cell) && !Number.isNaN(this.timeReader.fromText(cell));
  }

  private addNumber(cell: string): void {
    const value = Number(cell.replace(',', '.'));
    if (this.markers.numbers.includes(value)) return;
    this.numbers++;
    if (isPlausibleEpoch(value)) this.epochs++;
    if (losesDigits(cell)) this.needsText ??= cell;
    if (!this.spellings) return;
    // As ids, 1.10 is not 1.1, and 12E3 is not 12000.
    if ((this.spellings.get(value) ?? cell) !== cell || /^\d+e\d+$/i.test(cell)) this.needsText ??= cell;
    this.spellings.set(value, cell);
  }
}
