// Expected values are those of JavaScript's own Number(), which rounds correctly.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeFile } from '../support/files';
import { readColumns, readPieces, readText } from './support';

const RUNS = Number(process.env.TSMR_PROPERTY_RUNS ?? 25);
const digits = (minLength, maxLength) => fc.string({ unit: fc.constantFrom(...'00123456789'), minLength, maxLength });
const spelled = (whole, fraction, exponent = fc.constant('')) =>
  fc
    .tuple(fc.constantFrom('', '', '-'), digits(1, whole), fc.option(digits(0, fraction)), exponent)
    .map(([sign, a, b, power]) => `${sign}${a}${b === null ? '' : `.${b}`}${power}`);
const doubles = fc.double({ noNaN: true });
const KINDS = {
  short: spelled(3, 4),
  'up to 16 digits': spelled(6, 10),
  'sixteen digits': digits(15, 15).map((rest) => `9.${rest}`),
  'many digits': spelled(12, 22),
  exponents: spelled(
    3,
    17,
    fc.integer({ min: -345, max: 320 }).map((power) => `e${power}`),
  ),
  'shortest forms': doubles.map(String),
  'as NumPy writes them': doubles.map((value) => value.toExponential(18)),
  'halfway between doubles': fc
    .bigInt(2n ** 52n, 2n ** 53n - 1n)
    .chain((half) => fc.constantFrom(`${half}.5`, `${2n * half + 1n}.0`, `${half}.501`)),
};

test.each(Object.entries(KINDS))('numbers equal Number(): %s', async (_, kind) => {
  const dress = fc.constantFrom(
    (text) => text,
    (text) => `"${text}"`,
    (text) => ` ${text}`,
    (text) => `  ${text} `,
  );
  const column = fc.array(fc.option(kind, { freq: 30, nil: '' }), { minLength: 150, maxLength: 300 });
  const property = fc.property(column, dress, fc.constantFrom('.', ','), async (texts, dressed, decimal) => {
    const path = writeFile(
      'n.csv',
      `k;v\n${texts.map((text) => `-1;${dressed(text.replace('.', decimal))}\n`).join('')}`,
    );
    const { v } = await readPieces(path, { types: 'number', decimal }, 1e9);
    expect(v).toEqual(texts.map((text) => (text === '' ? null : Number(text))));
  });
  await fc.assert(property, { seed: 2, numRuns: RUNS });
});

test.each(['1.2.3', '1-2', '--1', '1e', '1e+', '12a', '1 2', '1:', '1/', '"1', '1"', '-.', '1\x002'])(
  '%j is no number, among short ones or long ones',
  async (text) => {
    for (const usual of ['1.5', '1.2345678901', '1.2345678901234567e-5']) {
      const rows = `a,${usual}\n`.repeat(300);
      await expect(readText(`k,v\n${rows}a,${text}\n${rows}`)).rejects.toThrow(/line 302\b/);
    }
  },
);

test.each(['1.5', '1.2345678901'])('any five of -0.7 read as Number() does, among numbers like %s', async (usual) => {
  const longer = (texts) => texts.flatMap((text) => [...'-0.7'].map((character) => text + character));
  const texts = [1, 2, 3, 4].reduce((all) => [...'-0.7', ...longer(all)], [...'-0.7']);
  const path = writeFile('n.csv', `k;v\n${texts.map((text) => `1;${usual}\n1;${usual}\n2;${text}\n`).join('')}`);
  const { k, v } = await readPieces(path, { types: 'number', onBadRow: 'skip' }, 1e9);
  const expected = texts.flatMap((text) => (/^(-+|\.)$/.test(text) ? null : Number.isNaN(+text) ? [] : +text));
  expect(v.filter((_, row) => k[row] === 2)).toEqual(expected);
});

test('numbers as people and spreadsheets spell them', async () => {
  expect((await readColumns('v / +1 / .5 / 2. / −3 / 1E3 / inf / -Infinity')).v).toEqual([
    1,
    0.5,
    2,
    -3,
    1000,
    Infinity,
    -Infinity,
  ]);
  expect((await readColumns('k,v / a,"1,234.5" / b,"12,000" / c,3')).v).toEqual([1234.5, 12000, 3]);
  expect((await readColumns('k;v / a;1.234,5 / b;12.000 / c;1\u00a0234,5')).v).toEqual([1234.5, 12000, 1234.5]);
  expect((await readColumns('k;v / a;20,138 / b;20,519')).v).toEqual([20.138, 20.519]);
  expect((await readColumns('v / 1,5 / 2 / -3,25')).v).toEqual([1.5, 2, -3.25]);
});

test('a mark that could be read two ways is not guessed', async () => {
  const text = 'k\tv / a\t1,234 / b\t5,678';
  await expect(readText(text)).rejects.toThrow(/line 2, column 'v': '1,234'.*`decimal`/);
  expect((await readColumns(text, { decimal: ',' })).v).toEqual([1.234, 5.678]);
  expect((await readColumns(text, { decimal: '.' })).v).toEqual([1234, 5678]);
});

test('points that may group thousands are not guessed, unless the numbers around them tell', async () => {
  const text = 'k;v / a;2.091 / b;845 / c;12 / d;1.500';
  await expect(readText(text)).rejects.toThrow(/line 2, column 'v': '2.091'.*`decimal`/);
  expect((await readColumns(text, { decimal: ',' })).v).toEqual([2091, 845, 12, 1500]);
  expect((await readColumns(`${text} / e;2.5`)).v).toEqual([2.091, 845, 12, 1.5, 2.5]);
  expect((await readColumns('k;v / a;2.091 / b;0 / c;-200 / d;1.500')).v).toEqual([2.091, 0, -200, 1.5]);
});

test('a decimal comma may first appear late', async () => {
  const { v } = await readColumns(`k;v\n${'a;1\n'.repeat(20_000)}a;2,5\na;1,125\n`);
  expect(v.slice(-2)).toEqual([2.5, 1.125]);
});
