import { badOption } from '../../common/options';
import { SECOND_MS } from '../../common/units';
import { lastHadOffset } from '../../frame/time-text';
import { type Zone, zoneOf } from '../../frame/zone';
import { wordsOf } from '../name-words';
import { type DateOrder, parseWallTime } from './parse';
import { compilePattern, type TimePattern } from './pattern';

export interface TimeOptions {
  /**
   * `'day-first'`, `'month-first'`, `'year-first'`, `'epoch-seconds'`, `'epoch-milliseconds'`, or a pattern such as
   * `'DD/MM/YYYY HH:mm'` or `'%d/%m/%Y %H:%M'`. Needed only where the values cannot tell.
   */
  readonly timeFormat?: string;
  /** The zone of times that name no offset, such as `'Europe/Berlin'` or `'-04:00'`. By default UTC. */
  readonly timeZone?: string;
}

const NAMED_ORDERS = new Map<unknown, DateOrder>([
  ['day-first', 'dayFirst'],
  ['month-first', 'monthFirst'],
  ['year-first', 'yearFirst'],
]);
const EPOCH_UNITS = new Map<unknown, number>([
  ['epoch-seconds', SECOND_MS],
  ['epoch-milliseconds', 1],
]);
const LATEST_TIME = 8.64e15;
const YEAR_2000 = 946_684_800;
const YEAR_2100 = 4_102_444_800;
const TIME_WORD = /^(ts|dt|at|(unix|epoch|utc|date|time|stamp|millis)+(ms|s)?)$/;

/** Whether a column's name suggests that its numbers count from 1970. */
export function isTimeName(name: string): boolean {
  return name === 't' || wordsOf(name).some((word) => TIME_WORD.test(word));
}

/** In milliseconds, by the size of the number: seconds up to the year 5138, then ms, µs and ns. */
function unitOfEpoch(value: number): number {
  const size = Math.abs(value);
  return size < 1e11 ? SECOND_MS : size < 1e14 ? 1 : size < 1e17 ? 1e-3 : 1e-6;
}

/** Whether a number is a time from 2000 to 2099, in seconds, ms, µs or ns. */
export function isPlausibleEpoch(value: number): boolean {
  const seconds = (value * unitOfEpoch(value)) / SECOND_MS;
  return seconds >= YEAR_2000 && seconds < YEAR_2100;
}

/** Reads texts and numbers as times, the way the options say. Making one checks them. */
export class TimeReader {
  /** What `timeFormat` fixes, or else what the input was found to use. */
  readonly order: DateOrder;
  readonly zone: Zone | undefined;
  readonly pattern: TimePattern | undefined;
  readonly zoneName: string | undefined;
  /** In milliseconds, if `timeFormat` names one. */
  readonly epochUnit: number | undefined;

  constructor({ timeFormat, timeZone }: TimeOptions, foundOrder: DateOrder = 'none') {
    for (const [name, value] of Object.entries({ timeFormat, timeZone })) {
      if (value !== undefined && typeof value !== 'string') throw badOption(name, value, 'text');
    }
    this.zoneName = timeZone;
    this.zone = timeZone === undefined ? undefined : zoneOf(timeZone);
    this.epochUnit = EPOCH_UNITS.get(timeFormat);
    const isNamed = timeFormat === undefined || this.epochUnit !== undefined || NAMED_ORDERS.has(timeFormat);
    this.pattern = isNamed ? undefined : compilePattern(timeFormat);
    this.order = this.pattern ? (this.pattern.order ?? 'none') : (NAMED_ORDERS.get(timeFormat) ?? foundOrder);
  }

  /** Milliseconds since 1970, or NaN if the text is no time. */
  fromText(text: string): number {
    let time = this.pattern?.parse(text) ?? Number.NaN;
    if (Number.isNaN(time)) time = parseWallTime(text, this.order);
    return this.zone && !lastHadOffset() ? this.zone.instantOf(time) : time;
  }

  /** Unless `timeFormat` names the unit, the size tells it. */
  fromNumber(value: number): number {
    const unit = this.epochUnit ?? unitOfEpoch(value);
    // To whole microseconds, so that 1700000000.123 seconds is exactly 123 ms.
    const time = unit === 1 ? value : Math.round(value * (unit * 1000)) / 1000;
    return Math.abs(time) <= LATEST_TIME ? time : Number.NaN;
  }
}
