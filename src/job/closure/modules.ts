import Module from 'node:module';

export type Compilable = NodeJS.Module & { _compile(code: string, path: string): void };

const supplied = new Map<string, () => unknown>();

/** A cluster bundle carries its modules with it, under the paths that they have on the sender's disk. */
export function supplyModules(table: Readonly<Record<string, () => unknown>>): void {
  for (const [path, load] of Object.entries(table)) supplied.set(path, load);
}

/** The exports of a file, CommonJS or ESM, or of a built-in module. */
export function loadModule(path: string): Record<string, unknown> {
  const load = supplied.get(path);
  return load ? (load() as Record<string, unknown>) : require(path);
}

/** The `import()` of a file at `path`. */
export function importerFrom(path: string): (specifier: string) => Promise<unknown> {
  const importer = new Module(path) as Compilable;
  importer._compile('module.exports = (specifier) => import(specifier);', path);
  return importer.exports;
}
