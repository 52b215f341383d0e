// The expected value of a shipped function is what the same function gives where it was written.
import { EventEmitter } from 'node:events';
import * as path from 'node:path';
import { basename } from 'node:path';
import * as fc from 'fast-check';
import * as statistics from 'simple-statistics';
import { mean } from 'simple-statistics';
import { Frame, keyval, TsmrError } from 'tsmr';
import { describe, expect, test } from 'vitest';
import { capture } from '#dist/src/job/closure/capture';
import { remotely } from './worker';

const same = async (map) => expect(await remotely(map)).toEqual(await map());
const refused = (map, pattern) =>
  expect(remotely(map)).rejects.toMatchObject({ code: 'CANNOT_SHIP', message: expect.stringMatching(pattern) });

describe('what travels', () => {
  test('any plain data', async () => {
    const kinds = { withMap: true, withSet: true, withDate: true, withBigInt: true, withTypedArray: true };
    const anything = fc.anything({ ...kinds, withSparseArray: true, withNullPrototype: true, withBoxedValues: true });
    await fc.assert(
      fc.property(anything, async (value) => {
        expect(await remotely(() => value)).toEqual(structuredClone(value));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test('values as they were at the call', async () => {
    const list = [1];
    const weights = new Float64Array([2]);
    const result = remotely(() => [list.length, weights[0]]);
    list.push(2);
    weights[0] = 3;
    expect(await result).toEqual([1, 2]);
  });

  test('shared and circular references, and long chains', async () => {
    const key = { id: 1 };
    const table = new Map([[key, 'found']]);
    const ring = { next: null };
    ring.next = ring;
    let chain = null;
    for (let i = 0; i < 20_000; i++) chain = { i, chain };
    await same(() => [table.get(key), ring.next === ring.next.next, chain.chain.i]);
  });

  test('patterns, buffers, symbols, errors and getters', async () => {
    const pattern = /a(b+)/g;
    const bytes = Buffer.from('hello').subarray(1);
    const tag = Symbol('tag');
    const failure = new RangeError('far');
    const match = /(?<word>b+)/.exec('abb');
    const box = {
      [tag]: 4,
      get twice() {
        return this[tag] * 2;
      },
      *[Symbol.iterator]() {
        yield this.twice;
      },
    };
    await same(() => [pattern.exec('abb')[1], bytes.toString(), [...box], box[tag], match.index, match.groups.word]);
    await same(() => [failure instanceof RangeError, failure.message]);
  });

  test('recursive, bound, async and generator functions', async () => {
    const even = (n) => n === 0 || odd(n - 1);
    const odd = (n) => n !== 0 && even(n - 1);
    const scaled = function (a, b) {
      return this.factor * a + b;
    }.bind({ factor: 3 }, 2);
    const adder = (n) => (x) => x + n;
    const adders = [adder(1), adder(10)];
    async function* count() {
      yield 1;
    }
    await same(async () => [even(9), scaled(1), adders.map((add) => add(1)), (await count().next()).value]);
  });

  test('classes, their instances, and static fields as they are now', async () => {
    const METHOD = 'area';
    let initialised = 0;
    class Shape {
      static unit = 1;
      static serial = ++initialised;
      static square(side) {
        return new Square(side);
      }
      [METHOD]() {
        return Shape.unit;
      }
    }
    const tagged = (Base) => class extends Base {};
    class Square extends tagged(Shape) {
      constructor(side) {
        super();
        this.side = side;
      }
      area() {
        return super.area() * this.side ** 2;
      }
    }
    class Tally extends Map {
      total() {
        return [...this.values()].length;
      }
    }
    class Secret {
      #value = 7;
      reveal = () => this.#value;
    }
    Shape.unit = 10;
    Square.prototype.label = () => 'added later';
    const [square, tally] = [new Square(3), new Tally([[1, 2]])];
    await same(() => [square.area(), square instanceof Shape, Shape.square(2).area(), Shape.serial, square.label()]);
    await same(() => [tally.total(), new Secret().reveal(), square.constructor.name]);
  });

  test('constructor functions with a prototype', async () => {
    function Point(x) {
      this.x = x;
    }
    Point.prototype.double = function () {
      return this.x * 2;
    };
    const point = new Point(2);
    await same(() => [point.double(), new Point(4).double(), point instanceof Point]);
  });

  test('imports and built-in functions', async () => {
    const { abs } = Math;
    const name = 'median';
    await same(() => [mean([1, 2]), statistics.sum([1, 2]), basename('/a/b'), path.posix.join('a', 'b'), abs(-1)]);
    await same(() => Reflect.get(statistics, name)([1, 2, 9]));
    await same(async () => (await import('node:os')).EOL);
    expect(capture({ map: () => mean([1]) }).imports).toEqual([expect.stringContaining('simple-statistics')]);
  });

  test("frames, columns and keyvals, as the worker's own classes", async () => {
    const frame = Frame.from({ id: ['a', 'b'], v: [1, null] });
    const held = { column: frame.col('v'), pairs: keyval(['x', 'y'], [1, 2]) };
    await same(() => [frame instanceof Frame, frame.toObjects(), held.column.toArray(), held.pairs.pairs()]);
    await same(() => [keyval('k', 1).pairs(), new TsmrError('LIMIT', 'x').code]);
  });

  test('globals that the user made', async () => {
    globalThis.userLimit = 5;
    await same(() => [userLimit, globalThis.userLimit, globalThis.Math.abs(-2), typeof notDeclared]);
    delete globalThis.userLimit;
  });

  test('only the named members of a plain object', async () => {
    const settings = { limit: 3, pending: Promise.resolve() };
    await same(() => settings.limit);
  });
});

describe('what is refused, by name', () => {
  test('assignment, directly or in a helper', async () => {
    let total = 0;
    const stats = { seen: 0 };
    const add = (n) => {
      total += n;
    };
    await refused(() => total++, /`map` assigns to `total`.*keyval/);
    await refused(() => add(1), /`add` \(used by `map`\) assigns to `total`/);
    await refused(() => stats.seen++, /`stats.seen`/);
    await refused(() => ([total] = [1]), /`total`/);
  });

  const append = (list) => list.push(1);
  class Counter {
    count = 0;
    static made = 0;
    add() {
      this.count++;
    }
  }
  test.each([
    ['push', [], (x) => x.push(1)],
    ['a helper', [], append],
    ['sort', [2, 1], (x) => x.sort()],
    ['a nested member', { a: { b: [0] } }, (x) => x.a.b[0]++],
    ['a new member', {}, (x) => Object.assign(x, { a: undefined })],
    ['a map', new Map([[1, 1]]), (x) => x.set(1, 2)],
    ['a set', new Set(), (x) => x.add(1)],
    ['a typed array', new Float64Array(9), (x) => x.fill(1, 8)],
    ['a date', new Date(0), (x) => x.setTime(1)],
    ['a method', new Counter(), (x) => x.add()],
    ['a static field', Counter, (x) => x.made++],
  ])('mutation through %s', async (_, state, change) => {
    await refused(() => void change(state), /changed `state`.*keyval/);
  });

  test('but not a change to a copy or to a local variable of the same name', async () => {
    const list = [2, 1];
    await same(() => [[...list].sort(), ((list) => list.push(1))([])]);
  });

  test('a variable or class whose declaration has not run, but not one that is undefined', async () => {
    const unset = undefined;
    const helper = () => new Late();
    await refused(() => limit, /`map` uses `limit`, which has no value yet.*before that call/);
    await refused(() => helper(), /`helper` \(used by `map`\) uses `Late`/);
    await same(() => [unset]);
    const limit = 1;
    class Late {}
    await same(() => [limit, helper() instanceof Late]);
  });

  test('outer this', async () => {
    const job = {
      limit: 1,
      map() {
        return () => this.limit;
      },
    };
    await refused(job.map(), /`this`.*const \{ limit \} = this/);
  });

  class Private {
    #value = 1;
    get value() {
      return this.#value;
    }
  }
  test.each([
    [Promise.resolve(), /Promise. Await/],
    [new WeakMap(), /WeakMap/],
    [new URL('file:///a'), /URL/],
    [new Intl.NumberFormat(), /NumberFormat/],
    [new EventEmitter(), /EventEmitter/],
    [new Proxy({}, {}), /Proxy/],
    [[1].values(), /cannot be sent/],
    [new Private(), /#private/],
  ])('hidden state %#', async (value, pattern) => {
    const holder = [{ value }];
    await refused(() => holder, pattern);
    await refused(() => holder, /`holder\[…\]\.value/);
  });
});

test('Temporal values travel', async () => {
  const start = Temporal.ZonedDateTime.from('2024-03-31T01:30:00.000000001[Europe/Oslo]');
  const shift = { length: Temporal.Duration.from({ hours: 1 }), day: Temporal.PlainDate.from('2024-02-29') };
  const map = () => [String(start.add(shift.length)), shift.day.dayOfWeek];
  expect(await remotely(map)).toEqual(['2024-03-31T03:30:00.000000001+02:00[Europe/Oslo]', 4]);
});

test('a stack points at the line in this file', async () => {
  class Thrower {
    label = '';
    constructor() {
      this.stacks = [new Error().stack];
    }
  }
  const methods = {
    here() {
      return new Error().stack;
    },
  };
  function named() {
    return new Error().stack;
  }
  const { locateStack } = await import('#dist/src/job/closure/stack');
  const map = () => [new Error().stack, named(), methods.here(), ...new Thrower().stacks];
  const place = (stack) => stack.match(/[^( ]+:\d+:\d+/)[0];
  expect((await remotely(map)).map(locateStack).map(place)).toEqual(map().map(place));
});
