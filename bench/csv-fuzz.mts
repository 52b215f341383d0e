// Feeds the CSV reader random files and compares it with csv-parse, an independent parser.
// Usage, after a build: node bench/csv-fuzz.mts [seconds] [seed]
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { type CsvOptions, type Frame, TsmrError } from 'tsmr';
import { randomStream } from '#dist/data-gen/random';
import { csvReader } from '#dist/src/formats/csv/reader';
import { Replan } from '#dist/src/formats/format';

const [seconds = 600, seed = 1] = process.argv.slice(2).map(Number);
const folder = mkdtempSync(join(tmpdir(), 'tsmr-fuzz-'));
const path = join(folder, 'case.csv');
const random = randomStream(seed, 'csv');

const below = (count: number): number => Math.floor(random.uniform() * count);
const pick = <Item,>(items: readonly Item[]): Item => items[below(items.length)];
const repeat = <Item,>(count: number, make: () => Item): Item[] => Array.from({ length: count }, make);
const ignore = (): void => undefined;
const context = { task: 0, count: ignore, note: ignore, advance: ignore, skip: ignore };

async function read(
  size: number,
  options: CsvOptions,
  splitSize: number,
  revisions: unknown[] = [],
): Promise<unknown[][]> {
  const files = [{ path, size, isFolder: false, modified: 0 }];
  const { pieces, shared } = await csvReader.plan({ files, options, splitSize, revisions });
  const rows: unknown[][] = [];
  try {
    for (const piece of pieces) {
      for await (const chunk of csvReader.read(piece, shared, context)) {
        const frame = chunk.values as Frame;
        const columns = frame.columns.map((name) => frame.col(name).toArray());
        for (let row = 0; row < frame.numRows; row++) rows.push(columns.map((column) => column[row]));
      }
    }
    return rows;
  } catch (error) {
    if (!(error instanceof Replan)) throw error;
    assert(revisions.length < 30, 'The plan never settles.');
    return read(size, options, splitSize, [...revisions, error.revision]);
  }
}

const LETTERS = ['a', 'b', 'é', '中', '1', '.', ' ', ',', ';', '\t', '"', '"', '\n', '\r\n', '\r', 'x'.repeat(61)];
const digits = (most: number): string => repeat(1 + below(most), () => below(10)).join('');

/** Fields start and end with a letter, since trimming, comments and empty rows are ours alone. */
function randomText(separator: string, alphabet: readonly string[]): string {
  const text = `q${repeat(below(pick([3, 12, 80])), () => pick(alphabet)).join('')}z`;
  // A quote in the middle of a bare field is plain text to both parsers.
  const needsQuotes = text.includes(separator) || /[\r\n]/.test(text);
  return needsQuotes || below(3) === 0 ? `"${text.replaceAll('"', '""')}"` : text;
}

function randomNumbers(): () => string {
  const [whole, fraction, exponents, quote] = [
    pick([1, 3, 9]),
    pick([2, 4, 15, 20]),
    pick([0, 0.1, 1]),
    pick(['', '', '"']),
  ];
  return () => {
    const exponent = random.uniform() < exponents ? `e${pick(['', '-', '+'])}${below(pick([9, 330]))}` : '';
    return `${quote}${pick(['', '-'])}${digits(whole)}${below(5) ? `.${digits(fraction)}` : ''}${exponent}${quote}`;
  };
}

function validFile(): { text: string; options: CsvOptions; isNumber: boolean[] } {
  const separator = pick([',', ';', '\t']);
  const alphabet = LETTERS.filter(() => below(3) > 0).concat('c');
  const isNumber = repeat(1 + below(pick([3, 20])), () => below(2) === 0);
  const makers = isNumber.map((number) => (number ? randomNumbers() : () => randomText(separator, alphabet)));
  const lineEnds = pick([['\n'], ['\r\n'], ['\r'], ['\n', '\r\n', '\r']]);
  const lines = repeat(1 + below(below(40) ? pick([4, 20, 100]) : 6000), () =>
    makers.map((make) => make()).join(separator),
  );
  const text = lines
    .map((line, index) => (index < lines.length - 1 || below(2) ? line + pick(lineEnds) : line))
    .join('');
  const types = Object.fromEntries(
    isNumber.map((number, field) => [`V${field + 1}`, number ? 'number' : 'text'] as const),
  );
  return { text, options: { separator, header: false, decimal: '.', types }, isNumber };
}

const someSplitSize = (size: number): number => 1 + Math.floor(size / (1 + 20 * random.uniform()));

async function checkValid(): Promise<Buffer> {
  const { text, options, isNumber } = validFile();
  const bytes = Buffer.from(text);
  writeFileSync(path, bytes);
  const records: string[][] = parse(bytes, {
    delimiter: options.separator,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_quotes: true,
  });
  const expected = records.map((record) => record.map((cell, field) => (isNumber[field] ? Number(cell) : cell)));
  assert.deepEqual(await read(bytes.length, options, someSplitSize(bytes.length)), expected);
  return bytes;
}

/** A damaged file may be refused, but only with a `TsmrError`, and the same whether it is cut into pieces or not. */
async function checkDamaged(bytes: Buffer): Promise<void> {
  for (let hits = 1 + below(6); hits > 0; hits--)
    bytes[below(bytes.length)] = pick([34, 34, 10, 13, 44, 59, 32, 35, 0, below(256)]);
  const damaged = below(4) ? bytes : bytes.subarray(0, below(bytes.length));
  writeFileSync(path, damaged);
  const options: CsvOptions = { onBadRow: pick(['error', 'skip']), padShortRows: below(4) === 0 };
  const outcome = (splitSize: number): Promise<unknown> =>
    read(damaged.length, options, splitSize).catch((error) => {
      if (!(error instanceof TsmrError)) throw error;
      return 'refused';
    });
  assert.deepEqual(await outcome(someSplitSize(damaged.length)), await outcome(1e9));
}

let cases = 0;
let megabytes = 0;
for (const end = Date.now() + 1000 * seconds; Date.now() < end; cases++) {
  try {
    const bytes = await checkValid();
    megabytes += bytes.length / 1e6;
    await checkDamaged(bytes);
  } catch (error) {
    console.error(`Case ${cases} of seed ${seed} failed. Its file is ${path}.`);
    throw error;
  }
}
rmSync(folder, { recursive: true });
console.log(
  `${cases} valid files (${megabytes.toFixed(0)} MB) agree with csv-parse, and as many damaged ones read the same however they are cut.`,
);
