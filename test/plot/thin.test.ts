import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { thinDots, thinLine } from '#dist/src/plot/thin';

const counting = (length) => Float64Array.from({ length }, (_, row) => row);
const reading = fc.oneof(
  { weight: 20, arbitrary: fc.double({ noNaN: true, min: -1e299, max: 1e299 }) },
  fc.constantFrom(NaN, Infinity),
);
const readings = fc.array(fc.tuple(reading, reading), { maxLength: 400, size: 'max' });

describe('thinLine', () => {
  test('keeps only real points, in order, with the highest and the lowest among them', async () => {
    const property = fc.property(readings, fc.integer({ min: 8, max: 100 }), (points, most) => {
      const [x, y] = [0, 1].map((side) => Float64Array.from(points, (point) => point[side]));
      const finite = points.filter((point) => point.every(Number.isFinite));
      const line = thinLine(x, y, most);
      const kept = line.x.map((at, index) => [at, line.y[index]]).filter(([, value]) => !Number.isNaN(value));
      expect(line.count).toBe(finite.length);
      expect(kept.length).toBeLessThanOrEqual(most);
      expect(finite).toEqual(expect.arrayContaining(kept));
      expect(line.x.every((at, index) => index === 0 || at >= line.x[index - 1])).toBe(true);
      for (const extreme of [Math.min, Math.max]) {
        expect(extreme(...kept.map(([, value]) => value)) + 0).toBe(extreme(...finite.map(([, value]) => value)) + 0);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('keeps every one-sample spike of a long series, at its own time', () => {
    const x = counting(1_000_000);
    const y = x.map((row) => Math.sin(row / 50));
    const spikes = [0, 123_457, 500_001, 999_999];
    for (const [index, row] of spikes.entries()) y[row] = index % 2 ? -5 - index : 5 + index;
    const line = thinLine(x, y, 1000);
    expect(line.x.filter((_, index) => Math.abs(line.y[index]) > 2)).toEqual(spikes);
    expect(line.y).not.toContain(NaN);
  });

  test.each([1000, 50])('breaks the line in an outage, when %i points are allowed', (most) => {
    const x = counting(600).map((row) => (row < 300 ? row : row + 900));
    const line = thinLine(x, x.map(Math.sin), most);
    expect(line.y.filter(Number.isNaN)).toHaveLength(1);
    const gap = line.y.findIndex(Number.isNaN);
    expect([line.x[gap - 1] < 300, line.x[gap + 1] >= 1200]).toEqual([true, true]);
  });

  test('joins the readings of a signal that is logged on every tenth row', () => {
    const x = counting(100);
    const sparse = x.map((row) => (row % 10 ? NaN : row));
    expect(thinLine(x, sparse, 1000).y).toEqual([0, 10, 20, 30, 40, 50, 60, 70, 80, 90]);
  });
});

describe('thinDots', () => {
  test('keeps a lone outlier, and does not fall in step with a period', () => {
    const x = counting(200_000).map((row) => row % 4);
    const y = x.slice();
    y[77_777] = 50;
    const dots = thinDots(x, y, 1000);
    expect(dots.x.length).toBeLessThan(1000);
    expect(dots.y).toContain(50);
    for (const value of [0, 1, 2, 3]) expect(dots.x.filter((at) => at === value).length).toBeGreaterThan(90);
  });
});
