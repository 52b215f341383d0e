import { resolve } from 'node:path';
import { types } from 'node:util';
import { type AnyFunction, type Internals, internalsOf, pathOfUrl, type Scope, scriptById } from './inspector';
import { addressInModule, addressOf, isObject, isOwnFile, isStandardGlobal, refreshLibraries } from './library';
import type { Packed, Packer } from './packer';
import { assignment, cannotTravel, declaredLate, follow, obstructed, type Trail } from './refusals';
import { DYNAMIC_IMPORT, type Slot, type Variable } from './shipment';
import { type Syntax, syntaxOf, type Use } from './syntax';

/** The names under which tslab, tsc, tsx and vitest keep a module or the variables of earlier cells. */
const COMPILED_NAMESPACE = /^(exports|import_\w+|__vi(te_ssr)?_import_\d+__)$/;
const VITEST_IMPORT = '__vite_ssr_dynamic_import__';

const isNative = (value: object): boolean => /\{\s*\[native code\]\s*\}$/.test(Function.prototype.toString.call(value));

function isNamespace(name: string, value: object): boolean {
  return (
    COMPILED_NAMESPACE.test(name) ||
    value === globalThis ||
    types.isModuleNamespaceObject(value) ||
    Object.hasOwn(value, '__esModule')
  );
}

/** Whether these members work without the rest of their object. */
function standAlone(holder: object, members: ReadonlySet<string>): boolean {
  if (types.isProxy(holder) || Object.getPrototypeOf(holder) !== Object.prototype) return false;
  return [...members].every((member) => {
    const property = Object.getOwnPropertyDescriptor(holder, member);
    if (!property) return !(member in holder);
    if (typeof property.value !== 'function') return 'value' in property;
    return !/\b(this|super)\b/.test(Function.prototype.toString.call(property.value));
  });
}

/**
 * Of a module, a notebook or a plain object, only the members that the function names travel.
 * Otherwise one variable of an earlier cell would bring all the others along.
 */
function packVariable(packer: Packer, name: string, value: unknown, use: Use, user: Trail): Slot {
  const trail: Trail = { variable: name, members: '', user };
  if (name === 'require' && typeof value === 'function')
    return packRequire(packer, value as NodeJS.Require, use, trail);
  if (!isObject(value) || typeof value === 'function' || !use.members) return packer.slot(value, trail);
  const module = addressOf(value)?.module;
  const namespace = isNamespace(name, value);
  if (addressOf(value) && value !== globalThis && !(module && isOwnFile(module) && namespace)) {
    return packer.slot(value, trail);
  }
  if (!namespace && !standAlone(value, use.members)) return packer.slot(value, trail);
  if (use.assignedMember) throw assignment(user, namespace ? use.assignedMember : `${name}.${use.assignedMember}`);
  const members = [...use.members].filter((member) => value !== globalThis || !isStandardGlobal(member));
  const properties = members.map((key) => {
    const memberTrail = namespace ? { ...trail, variable: key } : follow(trail, `.${key}`);
    return { key, enumerable: true, value: packer.slot(Reflect.get(value, key), memberTrail) };
  });
  const prototype = value === globalThis ? { prototype: packer.slot(value, trail) } : {};
  return packer.add({ kind: 'object', properties, ...prototype }, trail);
}

/** Modules are resolved here, where the user's own rules for finding them hold. */
function packRequire(packer: Packer, load: NodeJS.Require, use: Use, trail: Trail): Slot {
  const loaded = [...use.literalCalls].map((id) => [id, load(id)] as const);
  refreshLibraries();
  const modules = loaded.map(([id, value]) => [id, packer.slot(value, { ...trail, variable: id })] as const);
  return packer.add({ kind: 'require', modules }, trail);
}

/** The variable that `name` means in a function, unless it is a global that tasks have too, or nothing at all. */
function lookUp(scopes: readonly Scope[], name: string, trail: Trail): { value: unknown } | null {
  try {
    const scope = scopes.find(({ description, object }) => description !== 'Global' && Object.hasOwn(object, name));
    // Reading a variable whose declaration has yet to run throws.
    if (scope) return { value: scope.object[name] };
  } catch (error) {
    throw error instanceof ReferenceError ? declaredLate(trail, name) : error;
  }
  if (!(name in globalThis) || (isStandardGlobal(name) && name !== 'globalThis' && name !== 'global')) return null;
  const value: unknown = Reflect.get(globalThis, name);
  // Reading a built-in module of `node -e` loads it.
  refreshLibraries();
  return { value };
}

function packVariables(packer: Packer, syntax: Syntax, { place, scopes }: Internals, trail: Trail): Variable[] {
  const variables: Variable[] = [];
  for (const [name, use] of syntax.uses) {
    if (use.assigned) throw assignment(trail, name);
    if (name === DYNAMIC_IMPORT || name === VITEST_IMPORT) {
      const from = resolve(pathOfUrl(scriptById(place?.script ?? '')?.url ?? ''));
      variables.push({ name, value: packer.add({ kind: 'import', from }, trail) });
      continue;
    }
    const found = lookUp(scopes, name, trail);
    if (found) variables.push({ name, value: packVariable(packer, name, found.value, use, trail) });
  }
  return variables;
}

function readSyntax(value: AnyFunction, trail: Trail): Syntax {
  if (isNative(value)) throw cannotTravel(trail, 'a native function', 'Import or create it inside the function.');
  try {
    return syntaxOf(value);
  } catch (error) {
    const what = `code that does not stand on its own in strict mode (${(error as Error).message})`;
    throw cannotTravel(trail, what, 'Move its logic into a plain function.');
  }
}

/** The keys of what a class's source does not define. Its methods stay in it, since `super` works only there. */
function keysBeyond(holder: object, classSource: string): PropertyKey[] {
  return Reflect.ownKeys(holder).filter((key) => {
    const { value, get, set, enumerable } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
    const method = value ?? get ?? set;
    if (enumerable || typeof method !== 'function') return true;
    return key !== 'constructor' && !classSource.includes(Function.prototype.toString.call(method));
  });
}

export function packFunction(packer: Packer, value: AnyFunction, trail: Trail): Packed {
  const internals = internalsOf(value);
  const { place, scopes, bound } = internals;
  if (bound) {
    const [target, self, args] = bound;
    const packed = [self, ...args].map((argument) => packer.slot(argument, trail));
    return { kind: 'bound', target: packer.slot(target, trail), args: packed };
  }
  packer.userScript ??= place?.script;
  if (place && place.script !== packer.userScript && scopes.some(({ description }) => description === 'Module')) {
    const isTopLevel = !scopes.some(({ description }) => description.startsWith('Closure'));
    const address = addressInModule(value, place.script, isTopLevel);
    if (address) return { kind: 'library', ...address };
  }
  const syntax = readSyntax(value, trail);
  if (syntax.obstacle) throw obstructed(trail, syntax.obstacle);
  const { form, source, anchor } = syntax;
  const { script = '', line = 0, column = 0 } = place ?? {};
  const isClass = form === 'class';
  const builtIn = ['length', 'arguments', 'caller', isClass || types.isGeneratorFunction(value) ? 'prototype' : ''];
  const keys = keysBeyond(value, isClass ? source : '').filter((key) => !builtIn.includes(key as string));
  const parent = Object.getPrototypeOf(value);
  return {
    kind: 'function',
    form,
    source,
    place: { script, line: line - anchor.line, column: anchor.line === 0 ? column - anchor.column : 0 },
    variables: packVariables(packer, syntax, internals, trail),
    base: isClass && parent !== Function.prototype ? packer.slot(parent, trail) : null,
    added: isClass ? packer.properties(value.prototype, keysBeyond(value.prototype, source), trail) : [],
    properties: packer.properties(value, keys, trail),
  };
}
