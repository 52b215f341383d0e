// The last step of the build: writes the pack that `precompiled.ts` reads.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { NODE_BUILD, PACK, type PackIndex, ROOT } from './precompiled';

/** No command that is over in a moment needs these. */
const LEFT_OUT = /^(notebook|plot|backends\/(spark|hadoop|remote)|storage\/webhdfs)\//;

function bytecodeOf(source: string, filename: string): Buffer {
  // Inner functions are compiled too. Bytecode is only accepted under the flags with which it was saved.
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

const index: PackIndex = {};
const parts: Buffer[] = [];
let length = 0;
for (const path of readdirSync(ROOT, { recursive: true, encoding: 'utf8' }).sort()) {
  const name = path.replaceAll(sep, '/');
  if (!name.endsWith('.js') || LEFT_OUT.test(name)) continue;
  const text = readFileSync(join(ROOT, path), 'utf8');
  // `import()` works only in what Node itself has loaded.
  if (text.startsWith('#!') || /\bimport\(/.test(text)) continue;
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${text}\n})`;
  const [source, bytecode] = [Buffer.from(wrapped), bytecodeOf(wrapped, join(ROOT, path))];
  index[name] = [length, length + source.length, length + source.length + bytecode.length];
  length += source.length + bytecode.length;
  parts.push(source, bytecode);
}
const place = Buffer.alloc(4);
place.writeUInt32LE(length);
writeFileSync(PACK, Buffer.concat([...parts, Buffer.from(JSON.stringify({ stamp: NODE_BUILD, index })), place]));
