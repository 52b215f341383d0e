import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from '@uwdata/flechette';
import { csv, keyval, native, parquet, readFrame, text } from 'tsmr';
import { expect, test } from 'vitest';
import { projectRoot, writeFile } from '../support/files';
import { store } from './support';

const noonOf = (frame) => frame.resample('1h').col('Date').get(0).toJSON();
const logIn = (timeZone) =>
  readFrame(writeFile('log.csv', 'Date,Time,v\n2024-03-31,12:00,1\n'), { inputFormat: csv({ timeZone }) });

// By Python's zoneinfo, noon in London on that day is 11:00 UTC, although its midnight is one of UTC too.
const LONDON_NOON = '2024-03-31T11:00:00.000Z';

test.each([native(), parquet()])('$name keeps the zone of dates', async (format) => {
  const stored = async (zone) => noonOf(await readFrame(await store([keyval(await logIn(zone))], format)));
  expect(await stored('Europe/London')).toBe(LONDON_NOON);
  // Berlin's midnight too, but these clocks do not change.
  expect(await stored('UTC+1')).toBe('2024-03-31T11:00:00.000Z');
});

test.each([
  ['europe/london', 'Europe/London'],
  ['+05:30', 'UTC'],
])('other tools find times of %s in %s', async (zone, named) => {
  const path = await store([keyval(await logIn(zone))], native());
  expect(tableFromIPC(readFileSync(path)).schema.fields[0].type.timezone).toBe(named);
});

test.each(['london.feather', 'london.parquet'])('the zone that pandas wrote in %s is read', async (name) => {
  expect(noonOf(await readFrame(join(projectRoot, 'test/fixtures/formats', name)))).toBe(LONDON_NOON);
});

test('dates that a pattern finds keep their zone', async () => {
  const inputFormat = text({ pattern: /(?<Date>\S+) (?<Time>\S+) (?<v>\d)/, timeZone: 'Europe/London' });
  expect(noonOf(await readFrame(writeFile('a.log', '2024-03-31 12:00 1\n'), { inputFormat }))).toBe(LONDON_NOON);
});
