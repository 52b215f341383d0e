import { badOption } from '../common/options';
import { DAY_MS, MINUTE_MS } from '../common/units';

const OFFSET = /^(?:UTC|GMT)?(?:([-+])(\d\d?)(?::?([0-5]\d))?(?::(\d\d))?)?$/i;
const MOST_CACHED_DAYS = 100_000;

export interface Zone {
  /** Milliseconds ahead of UTC at this instant. */
  offsetAt(instant: number): number;
  /** The instant at which clocks show this time: the earlier of two, and for one that is skipped, an hour on. */
  instantOf(wallTime: number): number;
}

function parseOffset(text: string): number {
  const match = OFFSET.exec(text);
  if (!match || Number(match[2]) > 23) return Number.NaN;
  const [hours, minutes, seconds] = match.slice(2).map((part) => Number(part ?? 0));
  return (match[1] === '-' ? -1000 : 1000) * (3600 * hours + 60 * minutes + seconds);
}

function namedZone(timeZone: string): Zone {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  const cache = new Map<number, number>();
  // Intl takes microseconds, so it is asked once a day, and once a minute on the days when the clocks change.
  const lookUp = (instant: number): number => {
    let offset = cache.get(instant);
    if (offset === undefined) {
      if (cache.size > MOST_CACHED_DAYS) cache.clear();
      const text = format.format(instant);
      offset = parseOffset(text.slice(text.indexOf('GMT')));
      cache.set(instant, offset);
    }
    return offset;
  };
  const offsetAt = (instant: number): number => {
    const midnight = Math.floor(instant / DAY_MS) * DAY_MS;
    const offset = lookUp(midnight);
    return offset === lookUp(midnight + DAY_MS) ? offset : lookUp(Math.floor(instant / MINUTE_MS) * MINUTE_MS);
  };
  let steadyDay = Number.NaN;
  let steadyOffset = 0;
  const instantOf = (wallTime: number): number => {
    const day = Math.floor(wallTime / DAY_MS);
    if (day === steadyDay || Number.isNaN(day)) return wallTime - steadyOffset;
    const before = lookUp((day - 1) * DAY_MS);
    const after = lookUp((day + 2) * DAY_MS);
    if (before === after) [steadyDay, steadyOffset] = [day, before];
    const isAfter = offsetAt(wallTime - before) !== before && offsetAt(wallTime - after) === after;
    return wallTime - (isAfter ? after : before);
  };
  return { offsetAt, instantOf };
}

const zones = new Map<string, Zone>();

/** For a name such as `Europe/Berlin` or an offset such as `-04:00`. */
export function zoneOf(timeZone = 'UTC'): Zone {
  let zone = zones.get(timeZone);
  if (zone) return zone;
  const offset = parseOffset(timeZone);
  try {
    zone = Number.isNaN(offset) ? namedZone(timeZone) : { offsetAt: () => offset, instantOf: (time) => time - offset };
  } catch {
    throw badOption('timeZone', timeZone, "a zone such as 'Europe/Berlin' or an offset such as '-04:00'");
  }
  zones.set(timeZone, zone);
  return zone;
}

/** The wall time at which a date's day starts, or NaN if it is not the first instant of a day in this zone. */
export function wallMidnight(date: number, zone: Zone): number {
  if (Number.isNaN(date)) return date;
  // Where the clocks skip midnight, the day starts at one o'clock.
  const midnight = Math.floor((date + zone.offsetAt(date)) / DAY_MS) * DAY_MS;
  return zone.instantOf(midnight) === date ? midnight : Number.NaN;
}
