import { describe, expect, test } from 'vitest';
import { align } from '#dist/src/signals/series/align';
import { doubles, expectClose, samples, scipy, seeded } from './support';

const START = Date.UTC(2024, 0, 1);
const track = (seconds, ...values) => ({
  time: doubles(seconds).map((second) => START + 1000 * second),
  values: values.map(doubles),
});
function aligned(tracks, alignment = {}) {
  const notes = [];
  const { time, values, step } = align(tracks, alignment, true, (note) => notes.push(note));
  return { seconds: Array.from(time, (at) => (at - START) / 1000), values: values.map((x) => [...x]), step, notes };
}

describe('one table', () => {
  test('is sorted, its repeats are averaged and its gaps keep their place', () => {
    expect(aligned([track([47, 7, 17, 17, 57, null], [5, 1, 2, 4, 6, 9])], { grid: true })).toEqual({
      seconds: [7, 17, 27, 37, 47, 57],
      values: [[1, 3, NaN, NaN, 5, 6]],
      step: 10_000,
      notes: ['Rows that have no time were left out.'],
    });
  });

  test('keeps every row when no grid is needed, in an order that does not depend on the file', () => {
    const one = aligned([track([2, 1, 1, null], [9, 5, 4, 0])]);
    expect(one.values).toEqual([[4, 5, 9, 0]]);
    expect(aligned([track([null, 1, 2, 1], [0, 4, 9, 5])])).toEqual(one);
  });

  test('is not thrown off its grid by an event between two samples', () => {
    const seconds = [0, 27, ...samples(40, (i) => 900 * (i + 1))];
    const { values, step } = aligned([track(seconds, [1, null, ...samples(40, (i) => i + 2)])], { grid: true });
    expect([step, values[0]]).toEqual([900_000, [...samples(41, (i) => i + 1)]]);
  });

  test.each([0, 30])('finds the rate through jitter and outages, %i s off the clock', (offset) => {
    const { uniform } = seeded(offset);
    const slots = samples(5000).filter((slot) => slot % 4999 === 0 || (slot % 700 < 650 && uniform() > 0.1));
    const seconds = slots.map((slot) => 60 * slot + offset + Math.round(36 * (uniform() - 0.5)));
    const { values, step } = aligned([track(seconds, slots)], { grid: true });
    expect(step).toBe(60_000);
    expect(values[0].map((slot, at) => slot - at).filter((error) => error === 0)).toHaveLength(slots.length);
  });

  test('pairs signals that take turns in the rows', () => {
    const turns = track([0, 3, 10, 13, 20, 23], [1, null, 2, null, 3, null], [null, 4, null, 5, null, 6]);
    expect(aligned([turns], { grid: true }).values).toEqual([
      [1, 2, 3],
      [4, 5, 6],
    ]);
  });
});

describe('several tracks', () => {
  test('meet on equal times, whatever their starts and rates', () => {
    expect(aligned([track([0, 10, 20, 30, 40], [1, 2, 3, 4, 5]), track([20, 40, 60], [6, 7, 8])])).toMatchObject({
      seconds: [0, 10, 20, 30, 40, 60],
      values: [
        [1, 2, 3, 4, 5, NaN],
        [NaN, NaN, 6, NaN, 7, 8],
      ],
      notes: [],
    });
  });

  test('meet at the slower rate when their times never agree, and say so', () => {
    const fast = track(
      samples(9, (i) => 10 * i + 1),
      samples(9),
    );
    const { values, step, notes } = aligned([fast, track([12, 42, 72], [1, 4, 7])]);
    expect([step, values]).toEqual([
      30_000,
      [
        [1, 4, 7],
        [1, 4, 7],
      ],
    ]);
    expect(notes).toEqual([expect.stringContaining('nearest step of 30 s')]);
  });
});

test('`every` takes means over buckets on the clock, and leaves a flat signal flat', () => {
  const { seconds, values } = aligned([track([61, 70, 119, 120, 250], [1, 2, 6, 4, 5], Array(5).fill(0.1))], {
    every: '1m',
  });
  expect([seconds, values]).toEqual([
    [60, 120, 180, 240],
    [
      [3, 4, NaN, 5],
      [0.1, 0.1, NaN, 0.1],
    ],
  ]);
});

test('numeric times take a numeric `every`, and a duration if they count from 1970', () => {
  const means = (time, every) => [
    ...align([{ time: doubles(time), values: [doubles([1, 2, 4])] }], { every }, false).values[0],
  ];
  expect(means([0.1, 0.2, 0.3], 0.1)).toEqual([1, 2, 4]);
  expect(means([1_700_000_040, 1_700_000_100, 1_700_000_130], '1m')).toEqual([1, 3]);
  expect(() => means([1, 2, 3], '1m')).toThrow(/plain numbers of no known unit/);
});

test('an absurd grid is refused, with its span', () => {
  expect(() => aligned([track([0, 86_400 * 365], [1, 2])], { every: '1ms' })).toThrow(/Steps of 1 ms from 2024-01-01/);
  const stray = track([-START / 1000, ...samples(20)], samples(21));
  expect(() => aligned([stray], { grid: true })).toThrow(/from 1970-01-01 .* stray time/);
});

describe('detrend', () => {
  test("subtracts NumPy's least-squares line over time", () => {
    const { seconds, y, detrendedY } = scipy.uneven;
    expectClose(aligned([track(seconds, y)], { detrend: 'linear' }).values[0], detrendedY);
  });

  test('takes no difference across a gap', () => {
    expect(aligned([track([0, 1, 2, 4, 5], [1, 3, 6, 20, 21])], { detrend: 'difference' }).values).toEqual([
      [2, 3, NaN, NaN, 1],
    ]);
  });

  test.each([true, 'difference'])('%s leaves nothing of a ramp, not even rounding', (detrend) => {
    const [rest] = aligned(
      [
        track(
          samples(100),
          samples(100, (i) => 7 + 0.1 * i),
        ),
      ],
      { detrend },
    ).values;
    expect(rest.every((value) => value === 0)).toBe(true);
  });
});
