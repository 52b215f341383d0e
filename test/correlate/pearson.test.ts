import * as fc from 'fast-check';
import { correlationMatrix, Frame, findCorrelations, toDfs } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { jobEvents } from '#dist/src/job/events';
import { writeFile } from '../support/files';
import { csvOf, expectPairs, pairNames, randomOf, series, textbook, textbookPairs, walk } from './support';

const find = (columns, options = {}) => findCorrelations(Frame.from(columns), options);

describe('pairs without a correlation', () => {
  it('never finds a flat signal, and says why', async () => {
    const found = await find({ x: Array(254).fill(0.3), y: series(254, (row) => row) }, { threshold: 0 });
    expect(found.numRows).toBe(0);
    expect(found.notes.join()).toMatch(/flat.*'x'/);
  });

  it('invents no variance when it merges the parts of a flat signal', async () => {
    const file = writeFile('flat.csv', csvOf({ x: Array(6).fill(5.4), y: [1, 2, 4, 3, 6, 9] }));
    const matrix = await correlationMatrix(file, { splitSize: 18 });
    expect(matrix.col('y').toArray()[0]).toBeNull();
    expect(matrix.notes.join()).toMatch(/flat.*'x'/);
  });

  it('leaves a pair undefined when one signal is flat just where the other has readings', async () => {
    const x = series(900, (row) => (row % 3 === 0 ? row * 1e3 : 0.1));
    const y = series(900, (row) => (row % 3 === 0 ? NaN : Math.sin(row)));
    const found = await findCorrelations(writeFile('a.csv', csvOf({ x, y })), { threshold: 0, splitSize: 3000 });
    expect(found.numRows).toBe(0);
    expect(found.notes.join()).toMatch(/No correlation is defined for 1 pair/);
  });

  it('does not take two shared readings for a perfect line', async () => {
    expect((await find({ x: [1, 2, null, null], y: [5, 7, 8, 9] })).numRows).toBe(0);
  });

  it('gives no rows but all the columns for an input without rows', async () => {
    for (const method of ['pearson', 'kendall']) {
      const found = await findCorrelations(writeFile('empty.csv', 'x,y\n'), { method });
      expect(found.numRows).toBe(0);
      expect(found.columns).toEqual(['group', 'a', 'b', 'r', 'n', 'lag', 'nEff', 'p', 'q', 'significant']);
    }
  });
});

describe("Pearson's r", () => {
  it('lists each pair once, negative ones included', async () => {
    const found = await find({ a: [1, 2, 3, 4], b: [8, 6, 4, 2], c: [1, -1, -1, 1] });
    expect(found.toObjects()).toMatchObject([{ group: null, a: 'a', b: 'b', r: -1, n: 4, lag: 0 }]);
  });

  it('stays within its range at the limit of precision', async () => {
    const [r] = (await find({ x: [0, 1, 2], y: [2.5, 2.5 + 1e-15, 2.5 + 2e-15] })).col('r').toArray();
    expect(r).toBeGreaterThan(0.9);
    expect(r).toBeLessThanOrEqual(1);
  });

  it('takes readings of any size up to its limit, and refuses those past it', async () => {
    const scaled = (factor) => [1, 2, 4, 8].map((value) => value * factor);
    for (const y of [scaled(1e100), scaled(1e-100)])
      expectPairs(await find({ x: scaled(1e100), y }), [{ a: 'x', b: 'y', r: 1 }]);
    for (const y of [scaled(1e200), scaled(1e-200)])
      await expect(find({ x: scaled(1), y })).rejects.toThrow(/'y'.*Rescale/);
  });

  it('loses no digits to a huge reading in a gap of the other signal', async () => {
    const random = randomOf(1);
    const x = series(300, (row) => (row === 0 ? 1e15 : random.normal()));
    const y = x.map((value, row) => (row === 0 ? NaN : value + random.normal()));
    expectPairs(await find({ x, y }, { threshold: 0 }), [{ a: 'x', b: 'y', ...textbook(x, y) }], 1e-13);
  });

  it('pairs a reference with the others only, and puts it first', async () => {
    const x = walk(randomOf(2), 50);
    const columns = { p: x, q: x.map((value) => -value), ref: x.map((value) => 2 * value) };
    for (const method of ['pearson', 'spearman', 'kendall']) {
      expect(pairNames(await find(columns, { reference: 'ref', method }))).toEqual(['ref p', 'ref q']);
    }
  });

  it('gives the matrix of each device', async () => {
    const columns = { device: [...'aaaabbbb'], x: [1, 2, 3, 4, 1, 2, 3, 4], y: [8, 6, 4, 2, 1, -1, -1, 1] };
    expect((await correlationMatrix(Frame.from(columns))).toObjects()).toEqual([
      { group: 'a', signal: 'x', x: 1, y: -1 },
      { group: 'a', signal: 'y', x: -1, y: 1 },
      { group: 'b', signal: 'x', x: 1, y: 0 },
      { group: 'b', signal: 'y', x: 0, y: 1 },
    ]);
  });
});

function fleetOf({ seed, devices, rows, signals, missing, offset }) {
  const random = randomOf(seed);
  const shared = walk(random, rows);
  const columns = { device: series(rows, () => `d${random.integer(1, devices)}`) };
  for (let signal = 0; signal < signals; signal++) {
    const weight = random.normal() / 10;
    columns[`s${signal}`] = shared.map((value) =>
      random.uniform() < missing ? NaN : offset + weight * value + random.normal(),
    );
  }
  return columns;
}

function expectedOf({ device, ...signals }, threshold) {
  return [...new Set(device)].flatMap((name) => {
    const own = Object.entries(signals).map(([signal, x]) => [signal, x.filter((_, row) => device[row] === name)]);
    return textbookPairs(Object.fromEntries(own), threshold, name);
  });
}

describe('one result, whatever the plan', () => {
  const shapes = fc.record({
    seed: fc.nat(),
    devices: fc.integer({ min: 1, max: 9 }),
    rows: fc.integer({ min: 60, max: 2500 }),
    signals: fc.integer({ min: 2, max: 10 }),
    missing: fc.constantFrom(0, 0.01, 0.5),
    offset: fc.constantFrom(0, 1e4),
  });

  it('agrees with the textbook, and in significance too for any split size and order of rows', async () => {
    const property = fc.property(shapes, fc.integer({ min: 2000, max: 90_000 }), async (shape, splitSize) => {
      const columns = fleetOf(shape);
      const whole = await find(columns, { threshold: 0.1 });
      expectPairs(whole, expectedOf(columns, 0.1), 1e-12);
      const options = { threshold: 0.1, splitSize };
      expectPairs(await findCorrelations(writeFile('rows.csv', csvOf(columns)), options), whole.toObjects(), 1e-8);

      const timed = Frame.from({ time: series(shape.rows, (row) => new Date(1.7e12 + 6e4 * row)), ...columns });
      const inOrder = await findCorrelations(timed, { threshold: 0.1 });
      const shuffled = timed.sample(shape.rows, { seed: shape.seed });
      expectPairs(await findCorrelations(shuffled, options), inOrder.toObjects(), 1e-8);
    });
    await fc.assert(property, { seed: 7, numRuns: 15 });
  });

  it('keeps its digits far from zero', async () => {
    const columns = fleetOf({ seed: 3, devices: 2, rows: 2000, signals: 3, missing: 0.01, offset: 1e11 });
    expectPairs(await find(columns, { threshold: 0, splitSize: 5000 }), expectedOf(columns, 0), 1e-12);
  });

  it('reads a stored dataset, and groups by several columns', async () => {
    const columns = fleetOf({ seed: 4, devices: 3, rows: 300, signals: 2, missing: 0, offset: 0 });
    const stored = await toDfs(Frame.from({ site: Array(300).fill(7), ...columns }));
    const found = await findCorrelations(stored, { by: ['site', 'device'], threshold: 0 });
    expect(found.col('group').get(0)).toEqual({ site: 7, device: expect.any(String) });
    expectPairs(
      Frame.from(found.toObjects().map((row) => ({ ...row, group: row.group.device }))),
      expectedOf(columns, 0),
    );
  });

  /** The findings, and how many jobs it took. */
  async function counted(input, options) {
    let jobs = 0;
    const count = () => jobs++;
    jobEvents.on('end', count);
    const found = await findCorrelations(input, options).finally(() => jobEvents.off('end', count));
    return { found, jobs };
  }

  it('gathers whole series when the devices are too many for the memory', async () => {
    const frame = Frame.from(fleetOf({ seed: 5, devices: 105, rows: 16_000, signals: 120, missing: 0, offset: 0 }));
    const roomy = await counted(frame, { threshold: 0.97, memoryLimit: 2 ** 31, splitSize: 2 ** 25 });
    const tight = await counted(frame, { threshold: 0.97, memoryLimit: 2 ** 24, splitSize: 2 ** 25 });
    expect([roomy.jobs, tight.jobs]).toEqual([1, 2]);
    expect(roomy.found.numRows).toBeGreaterThan(100);
    expectPairs(tight.found, roomy.found.toObjects(), 1e-6);
  });

  it('needs neither a state for each of many short devices nor a second pass to place their rows', async () => {
    const columns = fleetOf({ seed: 6, devices: 400, rows: 3000, signals: 100, missing: 0, offset: 0 });
    const options = { threshold: 0.995, memoryLimit: 2 ** 24 };
    const whole = await counted(Frame.from(columns), { ...options, splitSize: 2 ** 25 });
    const split = await counted(Frame.from(columns), { ...options, splitSize: 2 ** 18 });
    expect([whole.jobs, split.jobs]).toEqual([1, 1]);
    expect(whole.found.numRows).toBeGreaterThan(100);
    expectPairs(split.found, whole.found.toObjects());
  });
});

describe('options', () => {
  it.each([
    [{ treshold: 0.5 }, /no option 'treshold'. Did you mean 'threshold'/],
    [{ threshold: 75 }, /`threshold` must be a number from 0 to 1/],
    [{ method: 'spearmann' }, /`method` must be one of/],
    [{ maxLag: -1 }, /`maxLag` must be a whole number/],
    [{ columns: ['speed', 'tmep'] }, /no column 'tmep'. Did you mean 'temp'/],
    [{ by: 'devise' }, /no column 'devise'. Did you mean 'device'/],
    [{ exclude: ['sped'] }, /no column 'sped'/],
    [{ reference: 'state' }, /'state' cannot be a signal, since it holds text such as 'on'/],
    [{ columns: ['temp'] }, /needs two signals, but there is only 'temp'.*across: 'temp'/],
    [{ across: 'temp', by: null }, /cannot go with `by: null`/],
  ])('refuses %j', async (options, message) => {
    const columns = { device: ['a', 'a', 'a'], state: ['on', 'on', 'off'], speed: [1, 2, 4], temp: [5, 7, 6] };
    await expect(find(columns, options)).rejects.toThrow(message);
  });

  it('names the file, line and column of text among numbers', async () => {
    const file = writeFile('log.csv', 'a,b\n1,2\n2,5\n3,ERR\n4,1\n');
    await expect(findCorrelations(file)).rejects.toThrow(/log\.csv, line 4, column 'b'/);
  });
});
