import * as fc from 'fast-check';
import { Frame, findCorrelations } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { writeFile } from '../support/files';
import { csvOf, expectPairs, pairNames, randomOf, series, textbook, textbookPairs, walk } from './support';

/** Noise, drift, spikes and fast waves, each mixed with some of an earlier signal so that r takes every value. */
function signalsOf({ seed, count, length, missing }) {
  const random = randomOf(seed);
  const kinds = [
    () => series(length, random.normal),
    () => walk(random, length),
    () => series(length, () => random.normal() ** 5),
    () => series(length, (row) => (-1) ** row + random.normal() / 2),
  ];
  const signals = [];
  for (let index = 0; index < count; index++) {
    const earlier = signals[random.integer(0, index)];
    const weight = 2 * random.normal();
    signals.push(kinds[index % 4]().map((value, row) => value / 2 + Math.tanh(weight) * (earlier?.[row] ?? 0)));
  }
  const broken = (x, share = missing * random.uniform()) =>
    x.map((value) => (random.uniform() < share ? NaN : 1e6 + value));
  return Object.fromEntries(signals.map((x, index) => [`s${index}`, broken(x)]));
}

describe('the search over many signals', () => {
  it('finds exactly the pairs that the textbook finds', async () => {
    const shapes = fc.record({
      seed: fc.nat(),
      count: fc.integer({ min: 129, max: 150 }),
      length: fc.integer({ min: 3, max: 150 }),
      missing: fc.constantFrom(0, 0.03, 0.7),
    });
    const property = fc.property(shapes, fc.constantFrom(0.3, 0.75, 0.95), async (shape, threshold) => {
      const columns = signalsOf(shape);
      expectPairs(await findCorrelations(Frame.from(columns), { threshold }), textbookPairs(columns, threshold));
    });
    await fc.assert(property, { seed: 3, numRuns: Number(process.env.TSMR_SEARCH_RUNS ?? 6) });
  }, 0);

  it.each([0, 0.02])('gives what streaming gives, over several blocks with %s missing', async (missing) => {
    const frame = Frame.from(signalsOf({ seed: 1, count: 300, length: 1501, missing }));
    const searched = await findCorrelations(frame);
    const every = await findCorrelations(frame, { threshold: 0 });
    expectPairs(
      searched,
      every
        .filter(({ r }) => Math.abs(r) > 0.75)
        .drop('q')
        .toObjects(),
    );
    const columns = ['s0', ...frame.columns.slice(200)];
    const streamed = await findCorrelations(frame, { columns });
    expect(streamed.numRows).toBeGreaterThan(0);
    expectPairs(
      searched.filter(({ a, b }) => columns.includes(a) && columns.includes(b)),
      streamed.drop('q').toObjects(),
      1e-6,
    );
  });

  it('keeps its digits on long signals far from zero, gives twins exactly 1, and lists ties by column', async () => {
    const random = randomOf(5);
    const far = (x) => x.map((value) => 1e11 + value);
    const columns = Object.fromEntries(series(131, (index) => [`s${index}`, far(walk(random, 2305))]));
    for (const twin of ['s9', 's20', 's130']) columns[twin] = columns.s2;
    const rows = (await findCorrelations(Frame.from(columns), { threshold: 0.9 })).toObjects();
    expect(rows.length).toBeGreaterThan(20);
    expect(rows.filter(({ a, b, r }) => !(Math.abs(textbook(columns[a], columns[b]).r - r) < 1e-13))).toEqual([]);
    expect(rows.slice(0, 6).map(({ a, b, r }) => `${a} ${b} ${r}`)).toEqual(
      ['s2 s9', 's2 s20', 's2 s130', 's9 s20', 's9 s130', 's20 s130'].map((pair) => `${pair} 1`),
    );
  });

  it('keeps a pair that passes by a hair, and counts those that it rules out as tests', async () => {
    const random = randomOf(2);
    const columns = Object.fromEntries(series(140, (index) => [`s${index}`, series(600, random.normal)]));
    columns.s139 = columns.s3.map((value) => value + random.normal());
    const { r } = textbook(columns.s3, columns.s139);
    const file = writeFile('wide.csv', csvOf(columns));
    const [found] = (await findCorrelations(file, { threshold: r - 1e-12 })).toObjects();
    expect(found).toMatchObject({ a: 's3', b: 's139' });
    expect(found.q / found.p).toBeCloseTo((140 * 139) / 2, 6);
    expect((await findCorrelations(file, { threshold: r + 1e-12 })).numRows).toBe(0);
  });
});

describe('across devices', () => {
  const random = randomOf(3);
  const [east, west, alone] = series(3, () => series(300, random.normal));
  const sources = {
    a: east,
    b: west,
    c: east,
    d: alone,
    e: west,
    f: east.map((_, row) => east[row - 3] ?? 0),
    g: east,
  };
  const rows = Object.entries(sources).flatMap(([device, source]) =>
    source.map((value, row) => ({ time: new Date(6e4 * row), device, volts: value + random.normal() / 5 })),
  );
  const frame = Frame.from(rows).sample(rows.length, { seed: 1 });

  it('numbers the groups that the devices form', async () => {
    const found = await findCorrelations(frame, { across: 'volts' });
    const labelled = found.toObjects().map(({ group, a, b }) => `${group} ${a} ${b}`);
    expect(labelled.sort()).toEqual(['1 a c', '1 a g', '1 c g', '2 b e']);
    expect(found.notes).toContain("Group 1: 'a', 'c' and 'g' move together in 'volts'.");
  });

  it('takes a device as the reference, and lags', async () => {
    const found = await findCorrelations(frame, { across: 'volts', reference: 'f', maxLag: 5 });
    expect(pairNames(found).sort()).toEqual(['f a', 'f c', 'f g']);
    expect(found.col('lag').toArray()).toEqual([-3, -3, -3]);
    await expect(findCorrelations(frame, { across: 'volts', reference: 'z' })).rejects.toThrow(/`reference` is 'z'/);
  });
});

describe('wide logs, against the textbook formula', () => {
  const own = (seed) => signalsOf({ seed, count: 270, length: 400, missing: 0.02 });

  it.each([[['p']], [['p', 'q']]])('finds the pairs of the devices %j, one after another in a file', async (names) => {
    const devices = names.map((_, index) => own(index + 1));
    const columns = Object.fromEntries(Object.keys(devices[0]).map((name) => [name, devices.flatMap((x) => x[name])]));
    const file = writeFile(
      'devices.csv',
      csvOf({ device: names.flatMap((name) => series(400, () => name)), ...columns }),
    );
    const found = await findCorrelations(file, { by: 'device', splitSize: 300_000 });
    for (const [index, name] of names.entries()) {
      const expected = textbookPairs(devices[index], 0.75).map((pair) => ({ ...pair, group: name }));
      expect(expected.length).toBeGreaterThan(0);
      expectPairs(
        found.filter(({ group }) => group === name),
        expected,
      );
    }
  });

  it('lists every pair, strongest first, when nearly all pass', async () => {
    const random = randomOf(4);
    const source = series(60, random.normal);
    const columns = Object.fromEntries(
      series(520, (index) => [`s${index}`, source.map((x) => 3 * x + random.normal())]),
    );
    const found = await findCorrelations(Frame.from(columns));
    const rows = found.toObjects();
    expect(rows.length).toBe(textbookPairs(columns, 0.75).length);
    expect(rows.filter(({ a, b, r }) => !(Math.abs(textbook(columns[a], columns[b]).r - r) < 1e-12))).toEqual([]);
    const sure = rows.filter(({ significant }) => significant);
    expect(sure.length).toBeGreaterThan(100_000);
    expect(sure.every(({ r }, row) => row === 0 || r <= sure[row - 1].r + 1e-9)).toBe(true);
  });
});
