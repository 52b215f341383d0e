import { isBuiltin } from 'node:module';
import { types } from 'node:util';
import { Column } from '../../frame/column';
import { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import { toPortable } from '../../frame/portable';
import { addressOf, isObject } from './library';
import type { Packed, Packer } from './packer';
import { cannotTravel, follow, type Trail } from './refusals';
import type { Body } from './shipment';
import { syntaxOf } from './syntax';

const TypedArray = Object.getPrototypeOf(Uint8Array);

/** The built-in classes whose whole state can be read. */
const COPYABLE = new Set<unknown>([
  ...[Object, Array, Map, Set, Date, RegExp, ArrayBuffer, SharedArrayBuffer, DataView, TypedArray],
  ...[Number, String, Boolean, Buffer, Error],
]);

function classOf(prototype: object): (new () => unknown) | undefined {
  const owner = Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  return typeof owner === 'function' && owner.prototype === prototype ? owner : undefined;
}

const copyablePrototypes = new WeakSet<object>();

/** Refuses an object whose state is out of sight: in Node's own code, or in #private fields. */
function checkCopyable(value: object, trail: Trail): void {
  if (types.isProxy(value)) throw cannotTravel(trail, 'a Proxy');
  if (types.isPromise(value)) throw cannotTravel(trail, 'a Promise', 'Await it first, and use its result.');
  if (types.isGeneratorObject(value) || types.isMapIterator(value) || types.isSetIterator(value)) {
    throw cannotTravel(trail, 'an iterator', 'Spread it into an array first.');
  }
  const first: object | null = Object.getPrototypeOf(value);
  if (!first || copyablePrototypes.has(first) || types.isNativeError(value) || ArrayBuffer.isView(value)) return;
  for (let prototype: object | null = first; prototype; prototype = Object.getPrototypeOf(prototype)) {
    const owner = classOf(prototype);
    if (!owner || COPYABLE.has(owner)) continue;
    const what = `an instance of ${value.constructor.name}`;
    const module = addressOf(owner)?.module;
    const source = Function.prototype.toString.call(owner);
    if (module === null || isBuiltin(module ?? '') || source.endsWith('[native code] }')) {
      throw cannotTravel(trail, `${what}, whose state cannot be copied`);
    }
    if (source.startsWith('class') && source.includes('#') && syntaxOf(owner).hasPrivateMembers) {
      const wayOut = 'Create it inside the function, or declare its fields `private` in place of `#`.';
      throw cannotTravel(trail, `${what}, which has #private members`, wayOut);
    }
  }
  copyablePrototypes.add(first);
}

/** A view takes only its own bytes along, not the whole buffer behind it. */
function copyOf(value: object): object {
  if (!ArrayBuffer.isView(value) || types.isSharedArrayBuffer(value.buffer)) return structuredClone(value);
  if (types.isTypedArray(value)) return TypedArray.prototype.slice.call(value);
  return new DataView(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength));
}

function packContents(packer: Packer, value: object, trail: Trail): Body {
  const pack = (kind: 'array' | 'map' | 'set', items: readonly unknown[]): Body => {
    const inside = follow(trail, '[…]');
    return { kind, items: items.map((item) => packer.slot(item, inside)) };
  };
  if (Array.isArray(value)) return pack('array', Object.getPrototypeOf(value) === Array.prototype ? value : [...value]);
  if (types.isSet(value)) return pack('set', [...Set.prototype.values.call(value)]);
  if (types.isMap(value)) return pack('map', [...Map.prototype.keys.call(value), ...Map.prototype.values.call(value)]);
  const isCopied =
    ArrayBuffer.isView(value) ||
    types.isAnyArrayBuffer(value) ||
    types.isDate(value) ||
    types.isRegExp(value) ||
    types.isBoxedPrimitive(value);
  return isCopied ? { kind: 'copy', value: copyOf(value) } : { kind: 'object' };
}

/** The keys that the contents do not cover. */
function namedKeys(value: object): PropertyKey[] {
  if (ArrayBuffer.isView(value) || types.isBoxedPrimitive(value) || types.isRegExp(value)) return [];
  const keys = Reflect.ownKeys(value);
  return Array.isArray(value) ? keys.slice(keys.lastIndexOf('length') + 1) : keys;
}

/** Rows and look-up tables come by the hundred thousand, and need no description of each property. */
function packRecord(packer: Packer, value: object, trail: Trail): Packed | null {
  const keys = Object.keys(value);
  if (keys.length !== Reflect.ownKeys(value).length || Object.hasOwn(value, '__proto__')) return null;
  const properties = keys.map((key) => Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor);
  if (!properties.every((property) => 'value' in property)) return null;
  const items = properties.map((property, at) =>
    packer.slot(property.value, isObject(property.value) ? follow(trail, `.${keys[at]}`) : trail),
  );
  return { kind: 'record', keys, items };
}

export function packObject(packer: Packer, value: object, trail: Trail): Packed {
  if (types.isModuleNamespaceObject(value)) {
    return { kind: 'object', prototype: null, properties: packer.properties(value, Object.keys(value), trail) };
  }
  if (value instanceof Frame || value instanceof Column || value instanceof KeyVal) {
    return { kind: 'portable', data: packer.slot(toPortable(value), trail) };
  }
  const owner = classOf(value);
  if (owner && (addressOf(owner) || Function.prototype.toString.call(owner).startsWith('class'))) {
    return { kind: 'prototype', of: packer.slot(owner, trail) };
  }
  const prototype = Object.getPrototypeOf(value);
  // Its text tells all of a Temporal value. An instance of a subclass has no tag on its own prototype.
  const tag = prototype && Object.getOwnPropertyDescriptor(prototype, Symbol.toStringTag)?.value;
  if (typeof tag === 'string' && tag.startsWith('Temporal.')) {
    return { kind: 'temporal', type: prototype.constructor.name, text: String(value) };
  }
  checkCopyable(value, trail);
  const record = prototype === Object.prototype && packRecord(packer, value, trail);
  if (record) return record;
  const isPlain = prototype === Object.prototype || prototype === Array.prototype;
  return {
    ...packContents(packer, value, trail),
    prototype: isPlain ? undefined : packer.slot(prototype, trail),
    properties: packer.properties(value, namedKeys(value), trail),
  };
}
