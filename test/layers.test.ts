import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, it } from 'vitest';
import { projectRoot } from './support/files';

// Folders in one entry stand side by side, and neither imports from the other.
const LAYERS = [
  'common',
  'simd',
  'frame',
  'storage',
  'formats',
  'job',
  'backends',
  'mapreduce',
  'signals data-gen',
  'plot',
  'index',
  'notebook',
  'cli',
];

const folderOf = (path) =>
  relative(projectRoot, path)
    .replace(`src${sep}`, '')
    .split(/[\\/.]/)[0];
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.split(' ').includes(folder));

function importsOf(file) {
  const found = readFileSync(file, 'utf8').matchAll(
    /(?:from |import |import\(|require\(|require\.resolve\()'(\.[^']*)'/g,
  );
  return [...found].map(([, target]) => join(dirname(file), target)).filter((target) => !target.endsWith('.json'));
}

it('imports only from folders that come earlier in the order of layers', () => {
  const files = ['src', 'data-gen']
    .flatMap((top) =>
      readdirSync(join(projectRoot, top), { recursive: true }).map((name) => join(projectRoot, top, name)),
    )
    .filter((file) => file.endsWith('.ts'));
  const imports = files.flatMap((file) => importsOf(file).map((target) => [file, target]));
  const wrong = imports.filter((paths) => {
    const [from, to] = paths.map(folderOf);
    return from !== to && !(layerOf(to) >= 0 && layerOf(to) < layerOf(from));
  });
  expect(imports.length).toBeGreaterThan(files.length);
  expect(wrong.map((paths) => paths.map((path) => relative(projectRoot, path)).join(' imports '))).toEqual([]);
});
