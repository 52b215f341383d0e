import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';
import { Script } from 'node:vm';

/** For each module's path under `ROOT`, where its wrapped source starts, where its bytecode starts, and their end. */
export type PackIndex = Record<string, [source: number, bytecode: number, end: number]>;

export const ROOT = dirname(__dirname);
/** The sources and the bytecode, then the stamp and the index as JSON, then the place of those in four bytes. */
export const PACK = join(__dirname, 'modules.pack');

/** Tells builds of Node apart. V8 compares only its version and flags, and would run another build's bytecode. */
export const NODE_BUILD: string = JSON.stringify([process.versions, process.config, process.arch, process.platform]);

/**
 * A `require` for absolute paths that takes our own modules from the pack, since finding, reading and compiling them
 * one by one is a sixth of a short command. Unlike in a bundle they keep their paths, by which tasks name their code,
 * and their places in `require.cache`. Another build of Node compiles the source.
 */
export function precompiledLoader(): (path: string) => unknown {
  const pack = readFileSync(PACK);
  const { stamp, index }: { stamp: string; index: PackIndex } = JSON.parse(
    pack.toString('utf8', pack.readUInt32LE(pack.length - 4), pack.length - 4),
  );
  const isSameBuild = stamp === NODE_BUILD;
  const placeOf = (path: string): PackIndex[string] | undefined =>
    path.startsWith(ROOT + sep) ? index[path.slice(ROOT.length + 1).replaceAll(sep, '/')] : undefined;

  function requireIn(filename: string): NodeJS.Require {
    const ordinary = createRequire(filename);
    const folder = dirname(filename);
    return Object.assign((id: string): unknown => {
      const path = id.startsWith('.') ? `${resolve(folder, id)}.js` : id;
      return placeOf(path) ? load(path) : ordinary(id);
    }, ordinary);
  }

  function load(filename: string): unknown {
    const place = placeOf(filename);
    const known = require.cache[filename];
    if (known || !place) return known ? known.exports : require(filename);
    const [source, bytecode, end] = place;
    const cachedData = isSameBuild ? pack.subarray(bytecode, end) : undefined;
    const run = new Script(pack.toString('utf8', source, bytecode), { filename, cachedData }).runInThisContext();
    const loading = Object.assign(new Module(filename), { filename });
    require.cache[filename] = loading;
    try {
      run.call(loading.exports, loading.exports, requireIn(filename), loading, filename, dirname(filename));
    } catch (error) {
      delete require.cache[filename];
      throw error;
    }
    loading.loaded = true;
    return loading.exports;
  }
  return load;
}
