import * as fc from 'fast-check';
import { Frame } from 'tsmr';
import { expect, test } from 'vitest';
import { expectClose, scipy } from './support';

const { seconds, x, firstBucket, resample, rolling } = scipy.uneven;
const log = Frame.from({ time: seconds.map((second) => new Date(1000 * second)), x });
const reversed = Frame.from(log.toObjects().reverse());

test.each(Object.keys(resample))('the %s agrees with pandas, in any row order', (statistic) => {
  const buckets = reversed.resample('10m', { statistic });
  expect(buckets.col('time').get(0)).toEqual(new Date(firstBucket));
  expectClose(buckets.col('x'), resample[statistic]);
  expectClose(reversed.rolling('10m', { statistic }).col('x').toArray().reverse(), rolling[statistic]);
});

test('no window mixes devices', () => {
  const frame = Frame.from({ t: [0, 0, 1, 1, 4, 2], id: ['b', 'a', 'b', 'a', 'b', 'a'], v: [10, 1, 20, 2, 40, 4] });
  expect(frame.resample(2, { time: 't', by: 'id', statistic: 'sum' }).toObjects().map(Object.values)).toEqual([
    ['a', 0, 3],
    ['a', 2, 4],
    ['b', 0, 30],
    ['b', 2, null],
    ['b', 4, 40],
  ]);
  expect(frame.rolling(2, { time: 't', by: 'id' }).col('v').toArray()).toEqual([null, null, 15, 1.5, 30, 3]);
});

test.each([undefined, ['day', 'at']])('a time of day beside the date is part of the time, with `time` %j', (time) => {
  const day = ['2024-03-07', '2024-03-07', '2024-03-07', '2024-03-08'].map((date) => new Date(date));
  const frame = Frame.from({ day, at: ['22:10:00', '22.50.00', '11:00 PM', '12:30 AM'], v: [1, 3, 5, 7] });
  expect(frame.resample('1h', { time }).toObjects()).toEqual([
    { day: new Date('2024-03-07T22:00Z'), v: 2 },
    { day: new Date('2024-03-07T23:00Z'), v: 5 },
    { day: new Date('2024-03-08T00:00Z'), v: 7 },
  ]);
  expect(frame.rolling('30m', { time }).col('v').toArray()).toEqual([1, 3, 4, 7]);
  const faulty = Frame.from({ day, at: ['22:10', 'soon', null, '1:00'], v: [1, 3, 5, 7] });
  expect(() => faulty.resample('1h', { time })).toThrow(/'soon', which is not a time of day/);
});

test('weeks start on a Monday', () => {
  const week = Frame.from({ day: [new Date('2024-03-07')], v: [1] }).resample('1w');
  expect(week.col('day').toArray()).toEqual([new Date('2024-03-04')]);
});

test('a spike leaves no trace once it has passed', () => {
  const spread = Frame.from({ v: [1e15, 0.1, 0.1, 0.1, 0.1] }).rolling(3, { statistic: 'sd' });
  expect(spread.col('v').toArray().slice(3)).toEqual([0, 0]);
});

test('a window of rows holds exactly those rows', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer(), { maxLength: 60 }), fc.integer({ min: 1, max: 20 }), (v, size) => {
      const sums = v.map((_, row) =>
        row + 1 < size ? null : v.slice(row + 1 - size, row + 1).reduce((a, b) => a + b),
      );
      expect(Frame.from({ v }).rolling(size, { statistic: 'sum' }).col('v').toArray()).toEqual(sums);
    }),
    { seed: 4 },
  );
});

test('bad arguments are named', () => {
  for (const every of ['ten minutes', '1M', '-5m', 0, undefined, null, true])
    expect(() => log.resample(every)).toThrow(/`every` must be/);
  expect(() => log.resample('0.001ms')).toThrow(/Take longer steps/);
  expect(() => log.select('x').resample('1h')).toThrow(/no column of dates/);
  expect(() => log.rolling(2.5)).toThrow(/`window` must be a whole number/);
  expect(() => log.rolling(3, { statistic: 'average' })).toThrow(/'mean'/);
});
