import { statSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '#dist/src/formats/source/encoding';
import { readHead } from '#dist/src/formats/source/head';
import { lineNumberAt } from '#dist/src/formats/source/line-number';
import { readLines } from '#dist/src/formats/source/lines';
import { cutSource } from '#dist/src/formats/source/source';
import { writeFile } from '../support/files';

async function read(content, splitSize = 1e9, blockSize = 64) {
  const path = writeFile('log', content);
  const file = { path, size: statSync(path).size, isFolder: false, modified: 0 };
  const { source } = await readHead(file, 64);
  const blocks = [];
  let advanced = 0;
  const context = { advance: (bytes) => (advanced += bytes) };
  for (const piece of cutSource(file, source, splitSize, null)) {
    for await (const { bytes, offset } of readLines(piece, source, { context, blockSize })) {
      blocks.push({ text: decodeText(bytes, source.encoding), line: await lineNumberAt(file, source, offset) });
    }
  }
  expect(advanced).toBe(file.size);
  return blocks;
}

const packings = [
  (text) => text,
  (text) => `\ufeff${text}`,
  (text) => gzipSync(text),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => gzipSync(Buffer.from(`\ufeff${text}`, 'utf16le').swap16()),
];

test('every line is read once, whole and with its number, however the file is stored and cut', async () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'é', 'long word', '\n', '\r', '\r\n'), maxLength: 40 });
  const sizes = fc.integer({ min: 1, max: 30 });
  const property = fc.property(texts, fc.constantFrom(...packings), sizes, sizes, async (text, pack, ...cuts) => {
    const lines = (part) => part.match(/[^\r\n]*(\r\n|\r|\n)|[^\r\n]+/g) ?? [];
    const blocks = await read(pack(text), ...cuts);
    const numbered = blocks.flatMap((block) => lines(block.text).map((line, index) => [block.line + index, line]));
    expect(numbered).toEqual(lines(text).map((line, index) => [index + 1, line]));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('bytes that are not UTF-8 are Windows-1252', async () => {
  expect(await read(Buffer.from([0x32, 0xb0, 0x80]))).toEqual([{ text: '2°€', line: 1 }]);
});

test('gzip files joined end to end are one, and a wrong checksum is refused', async () => {
  const texts = [0, 1, 2].map((part) => Array.from({ length: 20_000 }, (_, at) => `${part}.${at * at}\n`).join(''));
  const joined = Buffer.concat([...texts.map((text) => gzipSync(text)), Buffer.alloc(100_000)]);
  expect((await read(joined, 1e9, 1e6)).map(({ text }) => text).join('')).toBe(texts.join(''));
  joined[joined.length - 100_006] ^= 1;
  await expect(read(joined, 1e9, 1e6)).rejects.toThrow(/damaged or cut-off gzip file .*incorrect data check/);
});

test('a cut-off gzip file, a zip file and an endless line are refused by name', async () => {
  await expect(read(gzipSync('a\n'.repeat(1e5)).subarray(0, 100))).rejects.toThrow(/log is a damaged or cut-off gzip/);
  await expect(read('PK\x03\x04...')).rejects.toThrow(/zip archive/);
  await expect(read(`a\n${'b'.repeat(34e6)}`)).rejects.toThrow(/line 2: the line is longer than the limit of 32 MB/);
});
