// Expected instants are those of JavaScript's Date for ISO 8601, and of the IANA rules for 2024 for the zones.
import * as fc from 'fast-check';
import { Column, csv, Frame, jsonl, keyval } from 'tsmr';
import { expect, test } from 'vitest';
import { joinDateAndClock, toTimeColumn } from '#dist/src/formats/time/columns';
import { parseWallTime } from '#dist/src/formats/time/parse';
import { writeFile } from '../support/files';
import { run } from '../support/jobs';
import { readColumns, readPieces, readText } from './support';

const table = (texts, name = 'when') => `${name};v\n${texts.map((text) => `${text};1\n`).join('')}`;
const iso = (texts) => texts.map((text) => text && new Date(`${text}Z`).toISOString());

test('ISO 8601 times equal those of Date', async () => {
  const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  const property = fc.property(dates, fc.constantFrom('Z', '+05:30', '-11:00'), (date, offset) => {
    const text = date.toISOString();
    for (const form of [text.slice(0, 16), text.slice(0, 23), text.slice(0, 19)]) {
      expect(parseWallTime(form + offset, 'none')).toBe(Date.parse(form + offset));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 2000 });
});

const twelveHours = (hour) => `${hour % 12 || 12}`;
const SPELLINGS = {
  ISO: [1, ([Y, M, D, h, m, s, f]) => `${Y}-${M}-${D}T${h}:${m}:${s}.${f}Z`],
  'quoted, with nanoseconds': [1, ([Y, M, D, h, m, s, f]) => `"${Y}-${M}-${D} ${h}:${m}:${s}.${f}000000"`],
  'trimmed fractions': [
    1,
    ([Y, M, D, h, m, s, f]) => `${Y}-${M}-${D} ${h}:${m}:${Number(`1${s}.${f}`).toString().slice(1)}`,
  ],
  'an offset': [1000, ([Y, M, D, h, m, s]) => `${Y}-${M}-${D}T${h}:${m}:${s}-05:30`, 19_800_000],
  'day first': [60_000, ([Y, M, D, h, m]) => `${+D}.${+M}.${Y} ${+h}:${m}`],
  'twelve hours': [
    1000,
    ([Y, M, D, h, m, s]) => `${+M}/${+D}/${Y} ${twelveHours(h)}:${m}:${s} ${h < 12 ? 'AM' : 'PM'}`,
  ],
  'dates alone': [86_400_000, ([Y, M, D]) => ` ${Y}/${M}/${D}`],
};

test.each(Object.entries(SPELLINGS))('a log of times equals Date: %s', async (name, [unit, spell, offset = 0]) => {
  const steps = fc.array(fc.oneof(...[2e3, 4e6, 2e8].map((max) => fc.integer({ min: -max / 4, max }))), {
    minLength: 300,
  });
  const property = fc.property(steps, async (lengths) => {
    let now = Date.UTC(2024, 1, 20);
    const times = lengths.map((length) => {
      now += length;
      return now - (now % unit);
    });
    const path = writeFile('t.csv', table(times.map((time) => spell(new Date(time).toJSON().split(/\D/)))));
    const timeFormat = name === 'day first' ? 'day-first' : 'month-first';
    const { when } = await readPieces(path, { timeFormat }, 1e9);
    expect(when).toEqual(times.map((time) => new Date(time + offset).toJSON()));
  });
  await fc.assert(property, { seed: 5, numRuns: 5 });
});

test.each(['29 10:00:00', '00 10:00:00', '15 24:00:01', '15 10:60:00', '15 10:00:61', '15 10:0::00', '15 10:00:001'])(
  '2023-02-%s is no time, even among others of its shape',
  async (text) => {
    const usual = Array(300).fill('2023-02-15 10:00:00');
    await expect(readText(table([...usual, `2023-02-${text}`, ...usual]))).rejects.toThrow(/line 302\b/);
  },
);

test.each([
  '2023-02-29',
  '2024-13-01',
  '2024-01-15 25:00:00',
  '2024-01-15 10:60:00',
  '2024-01-15 1a:00:00',
  '2024-01-15 10:00:00.1a0',
  '2024-01-15 10:00:00/100',
  '2024-01-15 13:00 PM',
  '2024-01-15 10:00 CET',
  '2024-01',
  'Dec 10 07:07:38',
  '2024-01-15T',
])('%s is no time', (text) => {
  expect(parseWallTime(text, 'dayFirst')).toBeNaN();
});

test.each([
  [
    ['2024-01-15 10:00:00.25', '2024-01-15T10:00:01+0100', '2024/1/16 9:05', '2024-01-16 00:00:00 UTC'],
    {},
    ['2024-01-15T10:00:00.25', '2024-01-15T09:00:01', '2024-01-16T09:05', '2024-01-16T00:00'],
  ],
  [
    ['1/31/24 12:05:00 AM', '2/1/24 12:05 pm', '2/1/24 1:05:09 PM'],
    {},
    ['2024-01-31T00:05', '2024-02-01T12:05', '2024-02-01T13:05:09'],
  ],
  [['20240115T103000Z', '20240115T103000.5+0100'], {}, ['2024-01-15T10:30', '2024-01-15T09:30:00.5']],
  [['86400'], { types: { when: 'time' }, timeFormat: 'epoch-seconds' }, ['1970-01-02T00:00']],
  [['01.02.2024 18.00.00'], {}, ['2024-02-01T18:00']],
  [
    ['31 Jan 2024', 'Feb 1, 2024 10:00', '02-FEB-24', '10/Oct/2000:13:55:36 -0700'],
    {},
    ['2024-01-31T00:00', '2024-02-01T10:00', '2024-02-02T00:00', '2000-10-10T20:55:36'],
  ],
  [['01/01/2024 10:00'], {}, ['2024-01-01T10:00']],
  [['01/02/2024'], { timeFormat: 'month-first' }, ['2024-01-02T00:00']],
  [['01/02/2024 03:04'], { timeFormat: 'DD/MM/YYYY HH:mm' }, ['2024-02-01T03:04']],
  [['01/02/2024 03:04'], { timeFormat: '%m/%d/%Y %H:%M' }, ['2024-01-02T03:04']],
  [['20240102030405'], { timeFormat: 'yyyyMMddHHmmss' }, ['2024-01-02T03:04:05']],
  [['2024-01-02', '2024-03-04'], { timeFormat: 'YYYY-DD-MM' }, ['2024-02-01T00:00', '2024-04-03T00:00']],
  [['2024-01-15 10:00:00', '1970-01-01 00:00:00'], { missing: '1970-01-01 00:00:00' }, ['2024-01-15T10:00', null]],
  [['2024-01-15 10:00:00', '2024-01-15T10:00:00Z'], { timeZone: '-04:00' }, ['2024-01-15T14:00', '2024-01-15T10:00']],
  [
    ['2024-03-31 01:59', '2024-03-31 03:00', '2024-07-01 12:00', '2024-10-27 03:00'],
    { timeZone: 'Europe/Berlin' },
    ['2024-03-31T00:59', '2024-03-31T01:00', '2024-07-01T10:00', '2024-10-27T02:00'],
  ],
])('%j with %j', async (texts, options, expected) => {
  expect((await readColumns(table(texts), options)).when).toEqual(iso(expected));
});

test('numbers since 1970 are times in a column whose name says so', async () => {
  const expected = iso(['2023-11-14T22:13:20', '2023-11-14T22:13:20.123']);
  expect((await readColumns(table(['1700000000', '1700000000.123'], 'timestamp'))).timestamp).toEqual(expected);
  expect((await readColumns(table(['1700000000000', '1700000000123'], 'time_ms'))).time_ms).toEqual(expected);
  expect((await readColumns(table(['1700000000'], 'bytes'))).bytes).toEqual([1700000000]);
  expect((await readColumns(table(['12.5'], 'time'))).time).toEqual([12.5]);
});

test.each([[['01/02/2024', '02/02/2024']], [['24/01/15 10:00', '24/01/16 10:00']]])(
  '%j needs timeFormat',
  async (texts) => {
    await expect(readText(table(texts))).rejects.toThrow(/Column 'when'.*`timeFormat`/);
    expect(() => toTimeColumn(Column.from(texts), 'when')).toThrow(/`timeFormat`/);
  },
);

test.each(['20240131', '45322.75'])('%s is not taken for seconds since 1970', async (text) => {
  await expect(readText(table([text]), { types: { when: 'time' } })).rejects.toThrow(/line 2.*`timeFormat`/);
});

test('a date and a clock are joined through the wall clock', async () => {
  const options = { timeZone: 'America/New_York' };
  const frame = await readText('Date,Time / 2024-03-10,1:00 AM / 2024-03-10,18.00.00 / 2024-03-11, / ,10:00', options);
  const joined = joinDateAndClock(frame.col('Date'), frame.col('Time'), options).toArray();
  expect(joined).toEqual([new Date('2024-03-10T06:00Z'), new Date('2024-03-10T22:00Z'), null, null]);
});

// Expected days and times in UTC from Python's zoneinfo. Santiago skips midnight, and Havana has it twice.
test.each([
  ['Europe/Berlin', '2024-03-31', ['31T00:15', '31T01:45', '31T02:00', '31T21:00']],
  ['Europe/Berlin', '2024-10-27', ['26T23:15', '27T00:45', '27T03:00', '27T22:00']],
  ['America/New_York', '2024-11-03', ['03T05:15', '03T07:45', '03T09:00', '04T04:00']],
  ['America/Santiago', '2024-09-08', ['08T04:15', '08T05:45', '08T07:00', '09T02:00']],
  ['America/Havana', '2024-11-03', ['03T06:15', '03T07:45', '03T09:00', '04T04:00']],
  ['Australia/Lord_Howe', '2024-10-06', ['05T14:45', '05T15:45', '05T17:00', '06T12:00']],
])('a time of day in %s on %s, when the clocks change', async (timeZone, day, inUtc) => {
  const rows = ['01:15', '02:45', '04:00', '23:00'].map((clock, row) => `${day},${clock},${row}`);
  const frame = await readText(`Date,Time,v / ${rows.join(' / ')}`, { timeZone });
  const expected = inUtc.map((time) => new Date(`${day.slice(0, 8)}${time}Z`));
  expect(joinDateAndClock(frame.col('Date'), frame.col('Time'), { timeZone }).toArray()).toEqual(expected);
  const derived = Frame.concat(frame.slice(0, 2), frame.slice(2)).select('Date', 'Time', 'v').sortValues('v');
  const buckets = derived.resample('15m').filter((row) => row.v !== null);
  expect(buckets.sortValues('v').col('Date').toArray()).toEqual(expected);
});

test('dates that span a change of the clocks in an unknown zone take no time of day', () => {
  const day = [new Date('2024-03-30T23:00Z'), new Date('2024-03-31T22:00Z')];
  expect(() => Frame.from({ day, at: ['12:00', '12:00'], v: [1, 2] }).resample('1h')).toThrow(/clocks may change/);
  const noonOf = (midnight) => Frame.from({ day: [new Date(midnight)], at: ['12:00'], v: [1] }).resample('1h');
  expect(() => noonOf('2024-03-30T23:00Z')).toThrow(/clocks may change/);
  expect(noonOf('2024-01-14T23:00Z').col('day').toArray()).toEqual([new Date('2024-01-15T11:00Z')]);
});

// By Python's zoneinfo, noon in London on that day is 11:00 UTC, although its midnight is one of UTC too.
test.each([
  ['log.csv', csv, 'Date,Time,v\n2024-03-31,12:00,1\n'],
  ['log.jsonl', jsonl, '{"Date":"2024-03-31","Time":"12:00","v":1}\n'],
])('the dates of %s keep their zone through a shuffle', async (name, format, content) => {
  const inputFormat = format({ timeZone: 'Europe/London' });
  const noon = (key, log) => keyval(key, log.resample('1h').col('Date'));
  const result = await run(writeFile(name, content), (_, log) => keyval('all', log), noon, { inputFormat });
  expect(result).toEqual([['all', new Date('2024-03-31T11:00Z')]]);
});
