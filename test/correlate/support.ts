import { Frame } from 'tsmr';
import { expect } from 'vitest';
import { randomStream } from '#dist/data-gen/random';

export const randomOf = (seed) => randomStream(seed, 'correlate');
export const series = (length, valueAt) => Array.from({ length }, (_, row) => valueAt(row));

export function walk(random, length) {
  let value = 0;
  return series(length, () => {
    value += random.normal();
    return value;
  });
}

/** CSV text of `{ name: values }`, with an empty cell for NaN. */
export function csvOf(columns) {
  const lines = Frame.from(columns)
    .toObjects()
    .map((row) => Object.values(row).map((cell) => (cell instanceof Date ? cell.toISOString() : (cell ?? ''))));
  return `${[Object.keys(columns), ...lines].map((cells) => cells.join(',')).join('\n')}\n`;
}

/** The textbook formula in two plain passes over complete pairs, which shares nothing with the kernels. */
export function textbook(x, y) {
  const rows = [...x.keys()].filter((row) => !Number.isNaN(x[row] + y[row]));
  const centred = (values) => {
    const shifted = rows.map((row) => values[row] - values[rows[0]]);
    const mean = shifted.reduce((sum, value) => sum + value, 0) / rows.length;
    return shifted.map((value) => value - mean);
  };
  const [a, b] = [centred(x), centred(y)];
  const dot = (left, right) => left.reduce((sum, value, row) => sum + value * right[row], 0);
  return { r: rows.length < 3 ? NaN : dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)), n: rows.length };
}

/** Each pair of `{ name: values }` above the threshold, by the textbook. */
export function textbookPairs(columns, threshold, group = null) {
  const names = Object.keys(columns);
  return names
    .flatMap((a, index) => names.slice(index + 1).map((b) => ({ group, a, b, ...textbook(columns[a], columns[b]) })))
    .filter(({ r }) => Math.abs(r) > threshold);
}

export const pairNames = (findings) => findings.toObjects().map(({ a, b }) => `${a} ${b}`);

/** The same pairs in any order, and for each the fields that `expected` has. */
export function expectPairs(findings, expected, tolerance = 1e-9) {
  const label = ({ group, a, b }) => JSON.stringify([String(group ?? null), ...[a, b].sort()]);
  const found = new Map(findings.toObjects().map((row) => [label(row), row]));
  expect(findings.numRows).toBe(expected.length);
  const wrong = expected.filter((row) => {
    const own = found.get(label(row));
    const fields = ['r', 'n', 'lag', 'nEff', 'p', 'q'].filter((field) => field in row);
    return !own || fields.some((field) => !(Math.abs(own[field] - row[field]) <= tolerance * Math.max(1, row[field])));
  });
  expect(wrong.slice(0, 3).map((row) => [row, found.get(label(row))])).toEqual([]);
}
