import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { randomStream } from '#dist/data-gen/random';
import { projectRoot } from '../support/files';

/** From SciPy, NumPy and pandas, by the script beside it. */
export const scipy = JSON.parse(readFileSync(join(projectRoot, 'test/fixtures/series/expected.json'), 'utf8'));

export const doubles = (values) => Float64Array.from(values, (value) => value ?? NaN);
export const samples = (length, valueAt = (i) => i) => Float64Array.from({ length }, (_, i) => valueAt(i));
export const seeded = (seed) => randomStream(seed, 'series tests');
export const sinus = (time, period, phase = 0) => Math.sin((2 * Math.PI * time) / period + phase);

/** `null` and `NaN` both stand for missing. */
export function expectClose(actual, expected, digits = 9) {
  const known = (values) => Array.from(values, (value) => (Number.isNaN(value) ? null : value));
  expect(known(actual)).toEqual(
    known(expected).map((value) => (value === null ? null : expect.closeTo(value, digits))),
  );
}
