import { DataFrame, Series } from 'danfojs-node';
import { Column, concatKeyvals, Frame, keys, keyval, values } from 'tsmr';
import { describe, expect, it } from 'vitest';
import { run, sumReduce } from '../support/jobs';

describe('keyval', () => {
  it('repeats the shorter side when it divides the longer', () => {
    expect(keyval(['a', 'b'], [1, 2, 3, 4]).pairs().join(' ')).toBe('a,1 b,2 a,3 b,4');
    expect(keyval(['a', 'b'], 1).pairs().join(' ')).toBe('a,1 b,1');
    expect(keyval('a', Frame.from({ x: [1, 2] })).pairs()).toEqual([
      ['a', { x: 1 }],
      ['a', { x: 2 }],
    ]);
  });

  it('refuses sides that do not divide, and says how to emit an array whole', () => {
    expect(() => keyval(['a', 'b'], [1, 2, 3])).toThrow(/2 keys and 3 values.*\[array\]/);
    expect(() => keyval([], [1, 2])).toThrow(/0 keys and 2 values/);
  });

  it('is empty for no rows against one item', () => {
    expect([keyval([], 1), keyval('a', []), keyval([], [])].map((batch) => batch.length)).toEqual([0, 0, 0]);
  });

  it('gives numbers as a typed array, and null for keyless keys', () => {
    const batch = keyval([1, null, 3]);
    expect(keys(batch)).toBeNull();
    expect(values(batch)).toEqual(Float64Array.of(1, Number.NaN, 3));
    expect(batch.pairs()).toEqual([
      [null, 1],
      [null, null],
      [null, 3],
    ]);
  });

  it('does not follow later changes to the arrays that it was given', () => {
    const numbers = Float64Array.of(1, 2);
    const batch = keyval('k', numbers);
    numbers[0] = 9;
    expect([...batch.values]).toEqual([1, 2]);
  });

  it('makes a frame whose key columns never hide value columns', () => {
    const frame = keyval({ id: 'a' }, { id: 1, r: 0.5 }).toFrame();
    expect(frame.toObjects()).toEqual([{ 'key.id': 'a', id: 1, r: 0.5 }]);
    expect(keyval('a', 1).toFrame().columns).toEqual(['key', 'value']);
  });

  it('is joined without coercion, also alone or with null', () => {
    expect(concatKeyvals(keyval(1, 1), null, [keyval('1', 'x')]).pairs()).toEqual([
      [1, 1],
      ['1', 'x'],
    ]);
    expect(concatKeyvals(keyval('a', 1)).length).toBe(1);
    expect(() => concatKeyvals(keyval('a', 1), keyval([1]))).toThrow(/Give all a key/);
  });
});

describe('Frame', () => {
  const day = new Date('2024-02-29T12:00:00Z');
  const rows = [
    { n: 1.5, s: 'a', b: true, t: day },
    { n: null, s: null, b: null, t: null },
  ];

  it('keeps every type and its missing values', () => {
    const frame = Frame.from(rows);
    expect(frame.columns.map((name) => frame.col(name).type)).toEqual(['number', 'text', 'boolean', 'time']);
    expect(frame.toObjects()).toEqual(rows);
    expect(frame.filter((row) => row.b).toObjects()).toEqual([rows[0]]);
  });

  it('suggests the nearest column, and names one of the wrong length', () => {
    expect(() => Frame.from({ temperature: [1], id: [2] }).col('temprature')).toThrow(/Did you mean 'temperature'/);
    expect(() => Frame.from({ a: [1], b: [1, 2] })).toThrow(/'a' has 1 values and 'b' has 2/);
  });

  it('treats __proto__ as a name like any other', () => {
    const [row] = Frame.from(JSON.parse('[{"__proto__": 1}]')).toObjects();
    expect(Object.entries(row)).toEqual([['__proto__', 1]]);
  });

  it('refuses to give text as numbers', () => {
    expect(() => Column.from(['ERR']).numbers()).toThrow(/'ERR'/);
  });
});

describe('danfo', () => {
  const danfo = new DataFrame({ k: ['a', 'b', 'a'], v: [1, 2, 3] });

  it('converts both ways', () => {
    expect(Frame.from(danfo).toDanfo().values).toEqual(danfo.values);
    expect(Frame.from(danfo).slice(0, 0).toDanfo().shape[0]).toBe(0);
    expect(keyval(new Series(['x', 'y', 'z']), danfo).pairs()[1]).toEqual(['y', { k: 'b', v: 2 }]);
  });

  it('is an input, and can be used inside a map', async () => {
    const map = (_, rows) => keyval(rows.toDanfo().loc({ columns: ['k'] }), rows.toDanfo().column('v'));
    expect(await run(danfo, map, sumReduce)).toEqual([
      [{ k: 'a' }, 4],
      [{ k: 'b' }, 2],
    ]);
  });
});
