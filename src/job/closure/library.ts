// Code of Node, of installed packages and of tsmr itself is not copied: a task loads its own. The user's own
// modules are copied, because loading one again would repeat its side effects and lose the state it has now.
import { builtinModules, isBuiltin } from 'node:module';
import { join, sep } from 'node:path';
import { type AnyFunction, pathOfUrl, scriptById } from './inspector';
import type { Address } from './shipment';

export const OWN_FOLDER = join(__dirname, '../../..') + sep;

/** Node makes these standard globals enumerable, as the globals that a user creates are. */
const ENUMERABLE_GLOBALS = new Set([
  ...['global', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'setImmediate', 'clearImmediate'],
  ...['queueMicrotask', 'structuredClone', 'atob', 'btoa', 'performance', 'fetch', 'crypto', 'navigator'],
]);

const addresses = new WeakMap<object, Address>();
const indexed = new Set<string>();
let loadedBuiltins = 0;

export function isObject(value: unknown): value is object {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

/** Whether every task has this global already. `node -e` adds the built-in modules, and tasks lack those. */
export function isStandardGlobal(name: string): boolean {
  if (ENUMERABLE_GLOBALS.has(name) || name === 'process' || name === 'console') return true;
  return !isBuiltin(name) && !Object.prototype.propertyIsEnumerable.call(globalThis, name);
}

export const isOwnFile = (path: string): boolean => path.startsWith(OWN_FOLDER);

export const isLibraryFile = (path: string): boolean => isOwnFile(path) || path.includes(`${sep}node_modules${sep}`);

/** Getters stay untouched unless they re-export, since others load code or warn. */
function index(value: unknown, module: string | null, keys: string[], depth: number, reExports = false): void {
  if (!isObject(value)) return;
  if (!addresses.has(value)) addresses.set(value, { module, keys });
  if (depth === 0 || Array.isArray(value) || ArrayBuffer.isView(value)) return;
  for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
    if (module === null && keys.length === 0 && !isStandardGlobal(key)) continue;
    try {
      const member: unknown = reExports ? Reflect.get(value, key) : property.value;
      if (member !== value) index(member, module, [...keys, key], depth - 1);
    } catch {
      // An export that throws when read cannot be what the user holds.
    }
  }
}

function indexOnce(module: string, load: () => unknown): void {
  if (indexed.has(module)) return;
  indexed.add(module);
  const value = load();
  // tsmr's names are taken from the file that defines them, so that a task loads no more than it uses.
  const reExports = !isOwnFile(module) && isObject(value) && '__esModule' in value;
  index(value, module, [], isBuiltin(module) ? 2 : 1, reExports);
}

/** Takes in the modules loaded since the last call. A package's entry precedes its inner files, and so wins. */
export function refreshLibraries(): void {
  if (indexed.size === 0) index(globalThis, null, [], 3);
  const loaded = (process as unknown as { moduleLoadList: string[] }).moduleLoadList;
  for (const entry of loaded.slice(loadedBuiltins)) {
    const name = entry.replace(/^NativeModule (internal\/(?=fs\/promises$))?/, '');
    if (builtinModules.includes(name) && name !== 'module') indexOnce(`node:${name}`, () => require(name));
  }
  loadedBuiltins = loaded.length;
  indexOnce('node:process', () => process);
  for (const path in require.cache) {
    if (indexed.has(path)) continue;
    const module = require.cache[path];
    if (module?.loaded && module !== require.main && isLibraryFile(path)) indexOnce(path, () => module.exports);
  }
}

/** Node keeps no list of ES modules, so a function's module is looked up through the script that defines it. */
export function addressInModule(value: AnyFunction, script: string, isTopLevel: boolean): Address | undefined {
  const module = pathOfUrl(scriptById(script)?.url ?? '');
  if (!isLibraryFile(module)) return undefined;
  try {
    // Under tsx, `require` makes a second copy of the module, in which only the name is the same.
    const exported = Object.entries<AnyFunction>(require(module));
    const namesakes = isTopLevel && value.name ? exported.filter(([, other]) => other?.name === value.name) : [];
    const [key] = exported.find(([, other]) => other === value) ?? namesakes[0] ?? [];
    return key === undefined ? undefined : { module, keys: [key] };
  } catch {
    // `require` refuses a module with top-level await. Its functions are then copied like the user's.
    return undefined;
  }
}

export const addressOf = (value: object): Address | undefined => addresses.get(value);
