import * as tsmr from 'tsmr';
import { expect, it } from 'vitest';
import cases from '../fixtures/rmr2-cases.json';
import { writeFile } from '../support/files';
import { sum, sumReduce } from '../support/jobs';

// The expected answers are those of rmr2 3.3.1, or `defect.corrected` where rmr2 is wrong.

const { cor, csv, equijoin, Frame, fromDfs, jsonl, keyval, mapreduce, text, toDfs } = tsmr;

const isRow = (item) => typeof item === 'object' && item !== null && !Array.isArray(item);
const side = (items) => (items.some(isRow) ? Frame.from(items) : items);
const stored = ({ keys, values }) => toDfs(keys ? keyval(side(keys), side(values)) : keyval(side(values)));
const fileOf = (lines) => writeFile('input.txt', `${lines.join('\n')}\n`);
const job = async (input, map?, reduce?, options?) => mapreduce(await stored(input), map, reduce, options);
const byItself = (_, values) => keyval(values, values);
const addVectors = (a, b) => a.map((x, i) => (Array.isArray(x) ? addVectors(x, b[i]) : x + b[i]));
const vectorSum = (key, vectors) => keyval(key, [vectors.reduce(addVectors)]);
const onlyValue = async (dataset) => (await fromDfs(await dataset)).values[0];
const join2 = async ({ left, right }, outer?) => equijoin(await stored(left), await stored(right), { outer });

/** Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix. */
function solve(matrix, right) {
  const rows = matrix.map((row, i) => [...row, right[i]]);
  for (const i of rows.keys()) {
    const pivot = rows[i].map((x) => x / rows[i][i]);
    for (const j of rows.keys())
      rows[j] =
        j === i
          ? pivot
          : addVectors(
              rows[j],
              pivot.map((x) => -x * rows[j][i]),
            );
  }
  return rows.map((row) => row.at(-1));
}

const programs = {
  'map-only-squares': (input) =>
    job(input, (_, v) =>
      keyval(
        v,
        v.map((x) => x * x),
      ),
    ),
  'map-is-vectorised': (input) => job(input, (_, v) => keyval('rows', v.length)),
  'identity-job-keeps-duplicates': (input) => job(input),
  'keyval-recycles-uneven': async ({ k, v }) => keyval(k, v),
  'map-bare-return': (input) => job(input, (_, v) => v.map((x) => 10 * x)),
  'map-returns-null': (input) => job(input, () => null, sumReduce),
  'reduce-returns-null': (input) => job(input, null, (k, v) => (sum(v) > 5 ? keyval(k, sum(v)) : null)),
  'reduce-without-keys-fails': (input) => job(input, (k, v) => keyval(k, v), sumReduce),
  'empty-input': (input) => job(input, byItself, sumReduce),
  'filter-to-nothing': (input) =>
    job(
      input,
      (_, v) =>
        keyval(
          v.filter((x) => x > 100),
          1,
        ),
      sumReduce,
    ),
  'na-keys': (input) => job(input, (_, rows) => keyval(rows.col('k'), rows.col('v')), sumReduce),
  'na-values': (input) =>
    job(input, null, (k, v) =>
      keyval(k, { n: v.length, sum: sum(v), sumPresent: sum(v.filter(Number.isFinite)) }),
    ).then(asRows),
  'combine-sum-and-count': (input) =>
    job(
      input,
      (_, v) =>
        keyval(
          v.map((x) => x % 3),
          Frame.from({ sum: v, n: v.map(() => 1) }),
        ),
      (k, rows) => keyval(k, Frame.from([{ sum: rows.col('sum').sum(), n: rows.col('n').sum() }])),
      { combine: true },
    ),
  'vectorized-reduce-vsum': (input) => {
    const reduce = (k, v) => {
      const groups = tsmr.splitByKey(k, v);
      return keyval(groups.keys, tsmr.vsum(groups.values));
    };
    return job(input, null, reduce, { vectorizedReduce: true });
  },
  'data-frame-keys-and-values': (input) =>
    job(
      input,
      (_, rows) => keyval(rows.select('site', 'unit'), rows.select('temp')),
      (k, rows) => keyval(k, { n: rows.numRows, mean: rows.col('temp').mean() }),
    ),
  'data-frame-key-collision': (input) =>
    job(input, (_, rows) => keyval(rows.select('a', 'b'), rows.col('v')), sumReduce),
  'multiple-inputs': async ({ first, second }) =>
    mapreduce([await stored(first), await stored(second)], null, sumReduce),
  'chained-jobs-with-closure': async ({ data, threshold }) => {
    const counts = await job(
      data,
      (_, v) =>
        keyval(
          v.filter((x) => x > threshold),
          1,
        ),
      sumReduce,
    );
    return mapreduce(counts, (_, count) => keyval(count, 1), sumReduce);
  },
  'to-map-to-reduce': (input) =>
    job(
      input,
      tsmr.toMap(
        (k) => k.map((x) => x % 2),
        (v) => v.map((x) => x * x),
      ),
      tsmr.toReduce(
        (k) => k,
        (v) => Math.max(...v),
      ),
    ),
  'scatter-drops-keys': async (input) => {
    const { keys, values } = await fromDfs(await tsmr.scatter(await stored(input)));
    return { keys, values: [...values].sort() };
  },
  'sample-any': async ({ data, n }) => tsmr.rmrSample(await stored(data), { method: 'any', n }),
  'csv-read': ({ lines }) => fromDfs(fileOf(lines), { inputFormat: csv({ separator: ';', header: false }) }),
  'csv-write': async (input) => {
    const { path } = await job(input, null, null, { outputFormat: csv() });
    return { lines: (await fromDfs(path, { inputFormat: text() })).values };
  },
  'json-read': ({ lines }) => fromDfs(fileOf(lines), { inputFormat: jsonl() }),
  'equijoin-inner': async (input) => {
    const pairs = (await fromDfs(await join2(input))).pairs().sort(([, a], [, b]) => a['y.r'] - b['y.r']);
    return { keys: pairs.map(([key]) => key), values: pairs.map(([, value]) => value) };
  },
  'equijoin-left': (input) => join2(input, 'left'),
  'equijoin-right': (input) => join2(input, 'right'),
  'equijoin-full': (input) => join2(input, 'full'),
  'equijoin-left-duplicate-keys': (input) => join2(input, 'left'),
  wordcount: ({ lines }) => {
    const map = (_, chunk) =>
      keyval(
        chunk.flatMap((line) => line.split(' ').filter(Boolean)),
        1,
      );
    return mapreduce(fileOf(lines), map, sumReduce, { inputFormat: text(), combine: true });
  },
  kmeans: async ({ points, centres, iterations }) => {
    let [current, result] = [centres, null];
    const nearest = (point) => {
      const distances = current.map((centre) => sum(centre.map((x, i) => (x - point[i]) ** 2)));
      return distances.indexOf(Math.min(...distances));
    };
    const mean = (k, vectors) => keyval(k, [vectors.reduce(addVectors).map((x) => x / vectors.length)]);
    for (let iteration = 0; iteration < iterations; iteration++) {
      result = await fromDfs(await job(points, (_, v) => keyval(v.map(nearest), v), mean));
      current = result.values;
    }
    return result;
  },
  'logistic-regression': async ({ data, iterations, alpha }) => {
    let weights = [0, 0];
    const gradient = ([y, ...x]) => x.map((xi) => (y * xi) / (1 + Math.exp(y * sum(x.map((v, i) => v * weights[i])))));
    for (let iteration = 0; iteration < iterations; iteration++) {
      const total = await onlyValue(
        job(data, (_, rows) => keyval(1, rows.map(gradient)), vectorSum, { combine: true }),
      );
      weights = addVectors(
        weights,
        total.map((x) => alpha * x),
      );
    }
    return { weights };
  },
  'linear-least-squares': async (input) => {
    const total = (term) =>
      onlyValue(job(input, (_, rows) => keyval(1, [rows.map(term).reduce(addVectors)]), vectorSum));
    const XtX = await total(([, ...x]) => x.map((a) => x.map((b) => a * b)));
    const Xty = await total(([y, ...x]) => x.map((a) => a * y));
    return { XtX, Xty, beta: solve(XtX, Xty) };
  },
  'correlation-per-device': ({ lines }) =>
    mapreduce(
      fileOf(lines),
      (_, log) => keyval(log.select('id'), log.select('x', 'y', 'v')),
      (id, log) => keyval(id, [cor(log.col('y'), log.col('v')), cor(log.col('x'), log.col('y'))]),
    ),
};

/** As a frame, in which `NaN` is missing. */
async function asRows(dataset) {
  const result = await fromDfs(dataset);
  return keyval(result.keys, Frame.from(result.values));
}

/** An outer join keeps its keys, and so comes back in their order. */
const keepingKeys =
  (keys, order = [...keys.keys()]) =>
  ({ values }) => ({ keys, values: order.map((row) => values[row]) });

// Where tsmr differs on purpose, as docs/rmr2.md lists.
const differences = {
  'keyval-recycles-uneven': () => ({ error: /2 keys and 5 values/ }),
  'reduce-without-keys-fails': () => ({ error: /A reduce needs keys/ }),
  'csv-write': () => ({ lines: ['key,x,s', 'a,0.3333333333333333,p', 'b,,"q,r"', 'c,2,s'] }),
  'equijoin-left': keepingKeys(['a', 'b', 'd']),
  'equijoin-right': keepingKeys(['b', 'c', 'd'], [0, 2, 1]),
  'equijoin-full': keepingKeys(['a', 'b', 'c', 'd'], [0, 1, 3, 2]),
  'equijoin-left-duplicate-keys': keepingKeys(['a', 'b', 'b', 'b', 'b']),
};

/** A batch as the cases write it: stably sorted by key. */
async function plain(result) {
  const batch = result instanceof tsmr.Dataset ? await fromDfs(result) : result;
  if (!(batch instanceof tsmr.KeyVal)) return batch;
  const isReduced = result.summary?.tasks.some(({ phase }) => phase === 'reduce');
  const pairs = isReduced || !batch.keys ? batch.pairs() : batch.pairs().sort(([a], [b]) => (a > b) - (a < b));
  return { keys: batch.keys && pairs.map(([key]) => key), values: pairs.map(([, value]) => value) };
}

const toTwelveDigits = (value) =>
  JSON.parse(JSON.stringify(value), (_, item) => (typeof item === 'number' ? expect.closeTo(item, 12) : item));

it.each(cases)('$name', async ({ name, input, expected, defect }) => {
  const original = defect?.corrected ?? expected;
  const wanted = differences[name]?.(original) ?? original;
  if (wanted.error) await expect(programs[name](input)).rejects.toThrow(wanted.error);
  else expect(await plain(await programs[name](input))).toEqual(toTwelveDigits(wanted));
});
