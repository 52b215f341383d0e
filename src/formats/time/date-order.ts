import { TsmrError } from '../../common/errors';
import { DAY_MS } from '../../common/units';
import { type DateOrder, parseWallTime } from './parse';

/** Version numbers, clocks and part numbers look like this more often than dates do. */
const THREE_SHORT_NUMBERS = /^\d\d?[-.]\d\d?[-.]\d\d?$/;
const DOTTED = /^\d+\./;
const READINGS = ['dayFirst', 'monthFirst', 'yearFirst'] as const;

/** Whether the text is a time in some order of day, month and year. */
export function looksLikeTime(text: string): boolean {
  if (text.length < 6 || THREE_SHORT_NUMBERS.test(text)) return false;
  return READINGS.some((order) => !Number.isNaN(parseWallTime(text, order)));
}

/** Collects what an input's dates tell of their order, which is decided once for all of them. */
export class DateOrderEvidence {
  /** A date that reads as two different days. */
  doubtful: string | undefined;
  private count = 0;
  private isDotted = true;
  private readonly readings = READINGS.map(() => ({ fits: 0, least: Infinity, greatest: -Infinity }));

  add(text: string): void {
    if (!Number.isNaN(parseWallTime(text, 'none'))) return;
    const times = READINGS.map((order) => parseWallTime(text, order));
    if (times.every(Number.isNaN)) return;
    this.count++;
    this.isDotted &&= DOTTED.test(text);
    if (times[0] !== times[1]) this.doubtful ??= text;
    this.readings.forEach((reading, index) => {
      if (Number.isNaN(times[index])) return;
      reading.fits++;
      reading.least = Math.min(reading.least, times[index]);
      reading.greatest = Math.max(reading.greatest, times[index]);
    });
  }

  /** `undefined` while the dates so far allow more than one order. */
  get order(): DateOrder | undefined {
    if (this.count === 0) return 'none';
    const [day, month, year] = this.readings;
    if (year.fits > Math.max(day.fits, month.fits)) return 'yearFirst';
    const best = day.fits >= month.fits ? day : month;
    // 24/01/15, 24/01/16 fit day-first too, but as a log with a row a year.
    const yearSpan = year.greatest - year.least;
    if (year.fits === best.fits && best.greatest - best.least > 100 * (yearSpan + DAY_MS)) return undefined;
    // Nobody writes the month first with dots.
    if (day.fits === month.fits && !this.isDotted) return undefined;
    return best === day ? 'dayFirst' : 'monthFirst';
  }

  /** Once every date has been added: `undefined` only if the choice would change one of them. */
  get finalOrder(): DateOrder | undefined {
    return this.order ?? (this.doubtful === undefined ? 'dayFirst' : undefined);
  }
}

export function ambiguousDates(column: string, example: string | undefined): TsmrError {
  return new TsmrError(
    'BAD_DATA',
    `Column '${column}' holds dates such as '${example}', and none of them tells the order of day, month and year. ` +
      "Set `timeFormat` to 'day-first', 'month-first' or 'year-first'.",
  );
}
