import { readFileSync, statSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { types } from 'node:util';
import ts from '@typescript/typescript6';
import { type Compilable, importerFrom } from '../../job/closure/modules';

/** Cells get the kernel's own copies of these, in any folder. */
const PROVIDED: Record<string, string> = {
  tsmr: require.resolve('../../index'),
  'simple-statistics': require.resolve('simple-statistics'),
};

/** What `require` says of a module that only `import()` can load. */
const NEEDS_IMPORT = ['ERR_PACKAGE_PATH_NOT_EXPORTED', 'ERR_REQUIRE_ASYNC_MODULE'];

export interface CellModules {
  readonly require: NodeJS.Require;
  import(specifier: string): Promise<unknown>;
}

function providePackages(): void {
  const loader = Module as unknown as { _resolveFilename(request: string, ...rest: unknown[]): string };
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (request, ...rest) =>
    Object.hasOwn(PROVIDED, request) ? PROVIDED[request] : resolve.call(Module, request, ...rest);
}

/** Lets cells import `.ts` files. The result forgets them all once one has been edited. */
function loadTypeScript(): () => void {
  const loaded = new Map<string, number>();
  require.extensions['.ts'] = (module, path) => {
    loaded.set(path, statSync(path).mtimeMs);
    const format = { target: ts.ScriptTarget.ES2025, module: ts.ModuleKind.CommonJS };
    const compilerOptions = { ...format, esModuleInterop: true, inlineSourceMap: true };
    const { outputText } = ts.transpileModule(readFileSync(path, 'utf8'), { fileName: path, compilerOptions });
    (module as Compilable)._compile(outputText, path);
  };
  return () => {
    if ([...loaded].every(([path, time]) => statSync(path, { throwIfNoEntry: false })?.mtimeMs === time)) return;
    for (const path of loaded.keys()) delete require.cache[path];
    loaded.clear();
  };
}

/** Loads modules as a file in `folder` would. */
export function cellModules(folder: string): CellModules {
  providePackages();
  const forgetEdited = loadTypeScript();
  const path = join(folder, 'notebook.cjs');
  const load = createRequire(path);
  return {
    require: load,
    async import(specifier: string): Promise<unknown> {
      forgetEdited();
      try {
        const loaded = load(specifier);
        if (types.isModuleNamespaceObject(loaded) || loaded?.__esModule) return loaded;
        return Object.defineProperty({ ...loaded, default: loaded }, '__esModule', { value: true });
      } catch (error) {
        if (!NEEDS_IMPORT.includes((error as NodeJS.ErrnoException)?.code ?? '')) throw error;
        return importerFrom(path)(specifier);
      }
    },
  };
}
