import { Frame, fromDfs, keyval, mapreduce, toDfs } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { pairsOf, range, run, sumReduce } from '../support/jobs';

const listValues = (key, values) => keyval([key], [Array.from(values)]);
const spread = { splitSize: 16, reducers: 3 };

describe('known faults of MapReduce systems', () => {
  it.each([false, true])('does not split a key (combiner: %s)', async (combine) => {
    const input = keyval([['a', 1]], new Array(25_000).fill(1));
    const reduce = (key, values) =>
      keyval(
        [key],
        values.reduce((a, b) => a + b),
      );
    expect(await run(input, null, reduce, { combine, splitSize: 200_000, reducers: 3 })).toEqual([[['a', 1], 25_000]]);
  });

  it.each([1, 16, 1000])('gives one answer at split size %i', async (splitSize) => {
    const map = (_, values) =>
      keyval(
        'k',
        values.map(() => 1),
      );
    expect(await run(keyval([7, 8, 9]), map, sumReduce, { splitSize })).toEqual([['k', 3]]);
  });

  it('lets a reduce emit nothing', async () => {
    const keepOdd = (key, values) => (key % 2 ? keyval(key, values) : null);
    expect(await run(keyval([1, 2, 3], 0), null, keepOdd, spread)).toEqual([
      [1, 0],
      [3, 0],
    ]);
  });

  it('passes an array value whole to the next job', async () => {
    const first = await mapreduce(keyval('a', [[1, 2, 3]]));
    expect(await run(first, null, (key, values) => keyval(key, values))).toEqual([['a', [1, 2, 3]]]);
  });

  it('keeps values in input order', async () => {
    expect(await run(keyval('k', [3, 1, 2]), null, listValues, { splitSize: 1 })).toEqual([['k', [3, 1, 2]]]);
  });
});

describe('keys', () => {
  it('never collide, and come back sorted by kind and then by value', async () => {
    const sorted = [false, true, 0.3, 0.1 + 0.2, 1, 10n, new Date(1), '', '1', 'null', [1], ['1'], { a: 1 }, null];
    const input = keyval([...sorted, ...sorted].reverse(), 1);
    const result = await run(input, null, (key, values) => keyval([key], values.length), spread);
    expect(result).toEqual(sorted.map((key) => [key, 2]));
  });

  it('are the same whatever the order of their fields', async () => {
    const input = [keyval({ b: 1, a: 'x' }, 1), keyval({ a: 'x', b: 1 }, 2), keyval({ a: 'x' }, 4)];
    expect(await run(input, null, sumReduce, spread)).toEqual([
      [{ a: 'x' }, 4],
      [{ a: 'x', b: 1 }, 3],
    ]);
  });

  it('sort by their columns in the order given', async () => {
    const input = keyval(Frame.from({ z: [2, 1, 1], a: [1, 3, 2] }), 1);
    expect((await run(input, null, sumReduce, spread)).map(([key]) => `${key.z}${key.a}`)).toEqual(['12', '13', '21']);
  });

  it('keep the missing one through a reduce that emits frames', async () => {
    const input = keyval([null, 'a'], Frame.from({ x: [1, 2] }));
    const out = await fromDfs(await mapreduce(input, null, (key, rows) => keyval(key, rows), spread));
    expect(out.keys).toEqual(['a', null]);
  });

  it('are refused when they have no identity', async () => {
    await expect(run(keyval([1]), () => keyval(new Map(), 1), sumReduce)).rejects.toThrow(/cannot be a key/);
  });
});

describe('values', () => {
  it('reach a reduce in the container that the map emitted', async () => {
    const input = [keyval('number', [1, 2]), keyval('text', ['a']), keyval('time', [new Date(5)])];
    const describeValues = (key, values) => keyval(key, `${values.constructor.name} of ${typeof values[0]}`);
    expect(await run(input, null, describeValues)).toEqual([
      ['number', 'Float64Array of number'],
      ['text', 'Array of string'],
      ['time', 'Array of object'],
    ]);
  });

  it('keep times, nested data and a frame with columns named key and val', async () => {
    const frame = Frame.from({ key: [new Date(0), null], val: [{ deep: [Float32Array.of(1)] }, 2n] });
    expect(await pairsOf(mapreduce(await toDfs(frame)))).toEqual(keyval(frame).pairs());
  });

  it('are refused when they would lose their class or code', async () => {
    const withInstance = () => keyval('k', new (class Tally {})());
    await expect(run(keyval([1]), withInstance, listValues)).rejects.toThrow(
      /Tally inside a value would lose its class/,
    );
    await expect(run(keyval([1]), () => keyval('k', { f() {} }), listValues)).rejects.toThrow(/Use plain data/);
  });
});

describe('what a map may return', () => {
  it('a generator of pairs, whose values are whole', async () => {
    function* map(_, values) {
      for (const value of values) yield [value % 2 ? 'odd' : null, [value]];
    }
    expect(await run(keyval(range(3)), map, listValues)).toEqual([
      ['odd', [[1]]],
      [null, [[0], [2]]],
    ]);
  });

  it('a promise, or an array of batches', async () => {
    const map = async (_, values) => {
      await new Promise((resolve) => setTimeout(resolve, 1));
      return [keyval('a', values), null, keyval('b', 1)];
    };
    expect(await run(keyval([1, 2]), map, async (key, values) => sumReduce(key, values))).toEqual([
      ['a', 3],
      ['b', 1],
    ]);
  });

  it('no rows, and the result still has its columns', async () => {
    const out = await mapreduce(Frame.from({ x: [1] }), (_, rows) => rows.filter(() => false));
    expect((await fromDfs(out)).toFrame().columns).toEqual(['x']);
  });

  it('is never asked of an empty input', async () => {
    expect(await run(await toDfs([]), () => keyval('invented', 1), sumReduce)).toEqual([]);
  });
});
