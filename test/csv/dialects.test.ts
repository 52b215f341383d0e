import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeFile } from '../support/files';
import { readPieces, readText } from './support';

const RUNS = Number(process.env.TSMR_PROPERTY_RUNS ?? 250);
const pieces = fc.constantFrom('a', 'Z', 'é', '中', '7', ' ', ',', ';', '\t', '|', '"', "'", '#', '\n', '\r\n');
const CELLS = {
  number: fc.oneof(
    fc.integer(),
    fc.integer({ min: -1e6, max: 1e6 }).map((value) => value / 100),
    fc.double({ min: 1e-9, max: 1e9, noNaN: true }).filter((value) => !/\.\d{3}$/.test(String(value))),
  ),
  text: fc.string({ unit: pieces, maxLength: 12 }).map((text) => `x${text}`),
  boolean: fc.boolean(),
  time: fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }).map((date) => date.toISOString()),
};

// The first column is a counter, as in a log: it is what tells a header from a row of text.
const frames = fc
  .array(fc.constantFrom(...Object.values(CELLS)), { minLength: 1, maxLength: 6 })
  .chain((kinds) =>
    fc.array(fc.tuple(...kinds.map((kind) => fc.option(kind, { freq: 8 }))), {
      minLength: 1,
      maxLength: 40,
      size: 'max',
    }),
  )
  .map((rows) => rows.map((row, index) => [index, ...row]));

const dialects = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  decimal: fc.constantFrom('.', ','),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  quotesAll: fc.boolean(),
  missing: fc.constantFrom('', 'NA', 'null'),
  title: fc.constantFrom([], ['Export of pump 4'], ['# a comment', '']),
  endsLastLine: fc.boolean(),
  pack: fc.constantFrom(
    (text) => text,
    (text) => text,
    (text) => `\ufeff${text}`,
    gzipSync,
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  ),
});

function write(rows, { separator, decimal, lineEnd, quotesAll, missing, title, endsLastLine, pack }) {
  const field = (cell) => {
    if (cell === null) return missing;
    const text = typeof cell === 'number' ? String(cell).replace('.', decimal) : String(cell);
    return quotesAll || text.includes(separator) || /["\r\n]|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return pack(
    [...title, ...rows.map((row) => row.map(field).join(separator))].join(lineEnd) + (endsLastLine ? lineEnd : ''),
  );
}

test('a frame in any dialect reads back with no options, at any split size', async () => {
  const property = fc.property(frames, dialects, fc.integer({ min: 5, max: 900 }), async (rows, dialect, splitSize) => {
    const names = rows[0].map((_, field) => `col ${field}`);
    const read = await readPieces(writeFile('a.csv', write([names, ...rows], dialect)), {}, splitSize);
    expect(read).toEqual(Object.fromEntries(names.map((name, field) => [name, rows.map((row) => row[field])])));
  });
  await fc.assert(property, { seed: 3, numRuns: RUNS });
});

test('a quoted line break that first shows late changes no row, even if its lines look like rows', async () => {
  const note = `x\n${'9,fake\n'.repeat(3000)}end`;
  const text = `k,note\n${'1,plain\n'.repeat(9000)}2,"${note}"\n${'3,plain\n'.repeat(3000)}`;
  for (const splitSize of [5000, 20_011]) {
    const frame = await readText(text, {}, { splitSize });
    expect([frame.numRows, frame.col('note').get(9000)]).toEqual([12_001, note]);
  }
});

test('any bytes are read the same at every split size, or refused with a TsmrError', async () => {
  const scraps = fc.constantFrom(...',,;\t "\n\n\n\r#\0-a10', '1.5', 'NA', 'time', '°C', '13/02/2024', '\ufeff');
  const options = fc.record(
    { onBadRow: fc.constant('skip'), header: fc.boolean(), padShortRows: fc.constant(true) },
    { requiredKeys: [] },
  );
  const property = fc.property(
    fc.string({ unit: scraps, maxLength: 30, size: 'max' }),
    options,
    fc.integer({ min: 1, max: 12 }),
    async (text, given, splitSize) => {
      const path = writeFile('a.csv', text);
      const outcome = (size) =>
        readPieces(path, given, size).catch((error) =>
          error.name === 'TsmrError' ? 'refused' : Promise.reject(error),
        );
      expect(await outcome(splitSize)).toEqual(await outcome(1e9));
    },
  );
  await fc.assert(property, { seed: 5, numRuns: RUNS });
});
