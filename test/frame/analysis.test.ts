import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { Column, Frame } from 'tsmr';
import { describe, expect, test } from 'vitest';
// Computed by pandas, in make.py beside it.
import pandas from '../fixtures/frames/pandas.json';

const frameOf = ({ columns, rows }) =>
  Frame.from(rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]]))));
const rounded = (rows) =>
  rows.map((row) => row.map((cell) => (typeof cell === 'number' ? Number(cell.toPrecision(9)) : cell)));
const rowsOf = (frame) => frame.toObjects().map((row) => frame.columns.map((name) => row[name]));
const log = frameOf(pandas.log);
const sites = frameOf(pandas.sites);

describe('agrees with pandas', () => {
  const results = {
    describe: () => log.describe().filter((row) => row.statistic !== 'missing'),
    'numbers by device': () =>
      log.groupby('device').agg({ temp: 'count size nunique sum mean median std var min max first last'.split(' ') }),
    'text by device and line': () =>
      log.groupby('device', 'line').agg({ state: 'count nunique min max first last'.split(' ') }),
    sorted: () => log.sortValues(['device', 'temp'], { ascending: [false, true] }),
    counted: () => log.valueCounts('state'),
    distinct: () => log.dropDuplicates('device', 'line'),
    complete: () => log.dropNa(),
    'not blank': () => log.dropNa({ columns: ['line', 'temp'], how: 'all' }),
    filled: () => log.fillNa({ temp: 0, state: 'unknown' }),
    'filled forward': () => log.ffill('device'),
    derived: () => log.addColumn('ratio', log.col('temp').sub(1e6).div(log.col('line'))),
    filtered: () => log.filter(log.col('temp').gt(1e6).or(log.col('state').eq('idle'))),
    stacked: () => log.head(2).concat(sites.tail(2)),
    inner: () => log.merge(sites, { on: 'device' }),
    left: () => log.merge(sites, { on: 'device', how: 'left' }),
    right: () => log.merge(sites, { on: 'device', how: 'right' }),
    // pandas sorts an outer join by its key.
    outer: () => log.merge(sites, { on: 'device', how: 'outer' }).sortValues('device'),
  };
  test.each(Object.keys(results))('%s', (name) => {
    const frame = results[name]();
    expect(frame.columns).toEqual(pandas[name].columns);
    expect(rounded(rowsOf(frame))).toEqual(rounded(pandas[name].rows));
  });

  test("a column's own summaries", () => {
    const temp = log.col('temp');
    const summaries = [
      temp.count(),
      temp.mean(),
      temp.std(),
      temp.min(),
      temp.quantile(0.25),
      temp.median(),
      temp.quantile(0.75),
      temp.max(),
    ];
    expect(rounded([summaries])).toEqual(rounded([pandas.describe.rows.map((row) => row[2])]));
  });
});

describe('Frame', () => {
  const frame = Frame.from({ id: ['b', 'a', 'b'], v: [1, null, 3] });

  test('tells its shape and types, and prints as a table', () => {
    expect([frame.shape, frame.dtypes]).toEqual([[3, 2], { id: 'text', v: 'number' }]);
    expect(inspect(frame)).toMatch(/id +v[\s\S]*a +null/);
    expect(inspect(frame.col('v'))).toMatch(/value[\s\S]*null/);
    expect(JSON.stringify(frame.tail(1))).toBe('[{"id":"b","v":3}]');
    expect(frame.tail(0).numRows).toBe(0);
  });

  test('adds, replaces, renames and drops columns', () => {
    const changed = frame
      .addColumn('v', (row, index) => (index < 2 ? row.v : 'high'))
      .addColumn('site', 'north')
      .rename({ id: 'device' });
    expect(changed.drop({ columns: ['device'] }).toObjects()).toEqual(
      [1, null, 'high'].map((v) => ({ v, site: 'north' })),
    );
    expect(changed.drop('v', 'site').columns).toEqual(['device']);
  });

  test('aggregates under given names, by functions, and by whole groups', () => {
    const groups = frame.groupby('id');
    expect(rowsOf(groups.agg({ peak: ['v', 'max'], twice: ['v', (v) => 2 * v.sum()] }))).toEqual([
      ['a', null, 0],
      ['b', 3, 8],
    ]);
    expect(groups.mean().toObjects()[1]).toEqual({ id: 'b', v_mean: 2 });
    expect(rowsOf(groups.size())).toEqual([
      ['a', 1],
      ['b', 2],
    ]);
    expect(rowsOf(groups.apply((rows, key) => (key.id === 'a' ? null : { n: rows.numRows })))).toEqual([['b', 2]]);
    expect(frame.head(0).groupby('id').median().shape).toEqual([0, 2]);
  });

  test('looks many rows up in a short table', () => {
    const many = Frame.concat(Array(20).fill(frame));
    const floors = (table, how) => many.merge(table, { how }).col('floor').head(3).toArray();
    expect(floors({ id: ['a', 'b'], floor: [1, 2] }, 'inner')).toEqual([2, 1, 2]);
    expect(floors({ id: ['b'], floor: [2] }, 'left')).toEqual([2, null, 2]);
    expect(floors({ id: ['b'], floor: [2] }, 'inner')).toEqual([2, 2, 2]);
    expect(floors({ id: ['b', 'b'], floor: [2, 3] }, 'left')).toEqual([2, 3, null]);
  });

  test('samples distinct rows, the same for one seed and evenly over seeds', () => {
    const rows = Frame.from({ n: [0, 1, 2, 3, 4] });
    const picks = (seed, count) => rows.sample(count, { seed }).col('n').toArray();
    expect(picks(1, 5).sort()).toEqual([0, 1, 2, 3, 4]);
    expect(picks(1, 3)).toEqual(picks(1, 3));
    const counts = Column.from(Array.from({ length: 1000 }, (_, seed) => picks(seed, 2)[1]))
      .valueCounts()
      .col('count');
    expect([counts.length, counts.min() > 150, counts.max() < 250]).toEqual([5, true, true]);
  });

  test.each([
    [() => frame.rename({ idd: 'x' }), /Did you mean 'id'/],
    [() => frame.rename({ id: 'v' }), /two columns named 'v'/],
    [() => frame.drop('w'), /no column 'w'/],
    [() => frame.addColumn('w', [1, 2]), /has 2 values, but there are 3 rows/],
    [() => frame.groupby('id').agg({ v: 'avg' }), /no aggregate 'avg'/],
    [() => frame.groupby('v').mean('id'), /'id' holds text/],
    [() => frame.merge(Frame.from({ id: [7] })), /text on the left and number on the right/],
    [() => frame.merge(Frame.from({ other: [7] })), /needs key columns/],
    [() => frame.fillNa({ id: 0 }), /cannot be filled with number/],
    [() => frame.sortValues('v', { descending: true }), /no option 'descending'/],
    [() => frame.sample(4), /Cannot sample 4 of 3/],
    [() => frame.filter(frame.col('v')), /column of booleans/],
    [() => frame.col('id').gt(1), /cannot be compared/],
  ])('refuses %s', (call, message) => expect(call).toThrow(message));
});

describe('Column', () => {
  test('finds the quantiles that sorting finds, among ties, gaps and outliers', async () => {
    const few = fc.array(fc.oneof(fc.double(), fc.integer({ min: 0, max: 5 })), { minLength: 1 });
    const agrees = (odd, noise, rank) => {
      const values = Array.from({ length: 1500 }, (_, at) => odd[at % odd.length] + noise * Math.sin(at));
      const sorted = Float64Array.from(values.filter((value) => !Number.isNaN(value)))
        .sort()
        .subarray(0, 1025);
      const column = Column.from([...values.filter(Number.isNaN), ...sorted.toReversed()]);
      fc.pre(sorted.length === 1025);
      return column.quantile(rank / 1024) === sorted[rank];
    };
    await fc.assert(fc.property(few, fc.constantFrom(0, 1), fc.nat(1024), agrees), { seed: 1 });
  });

  test('has no spread when flat, and no summary when empty', () => {
    const flat = Column.from(Array(254).fill(0.3));
    expect(flat.std()).toBe(0);
    const empty = Column.from([null]);
    expect([empty.sum(), empty.mean(), empty.median(), empty.min()]).toEqual([0, Number.NaN, Number.NaN, null]);
  });

  test('keeps times and text in their own types', () => {
    const times = Column.from([new Date(5), null, new Date(2)]);
    expect([times.min(), times.add(1).max(), times.sub(new Date(2)).sum()]).toEqual([new Date(2), new Date(6), 3]);
    const words = Column.from(['b', null, 'a', 'b']);
    expect([words.min(), words.max(), words.nUnique(), words.unique().toArray()]).toEqual([
      'a',
      'b',
      2,
      ['b', null, 'a'],
    ]);
    expect(words.map((word) => word.toUpperCase()).toArray()).toEqual(['B', null, 'A', 'B']);
  });

  test('combines conditions as SQL does', () => {
    const a = Column.from([true, true, true, false, false, null]);
    const b = Column.from([true, false, null, false, null, null]);
    expect(a.and(b).toArray()).toEqual([true, false, null, false, false, null]);
    expect(a.or(b).toArray()).toEqual([true, true, true, false, null, null]);
    expect(b.not().toArray()).toEqual([false, true, null, true, null, null]);
  });
});
