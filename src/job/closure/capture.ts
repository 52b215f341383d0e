import { isBuiltin } from 'node:module';
import { types } from 'node:util';
import type { AnyFunction } from './inspector';
import { addressOf, isObject, refreshLibraries } from './library';
import { packFunction } from './pack-function';
import { packObject } from './pack-object';
import type { Packed, Packer } from './packer';
import { follow, type Trail } from './refusals';
import type { Part, Primitive, Property, Shipment, Slot } from './shipment';

function packSymbol(value: symbol): Packed {
  const wellKnown = Object.getOwnPropertyNames(Symbol).find((name) => Reflect.get(Symbol, name) === value);
  if (wellKnown) return { kind: 'library', module: null, keys: ['Symbol', wellKnown] };
  return { kind: 'symbol', description: value.description, registered: Symbol.keyFor(value) !== undefined };
}

/** Works through a queue, since recursion would overflow the stack on a long chain of objects. */
class QueuedPacker implements Packer {
  readonly parts: Part[] = [];
  userScript?: string;
  private readonly slots = new Map<unknown, Slot>();
  private readonly queue: [position: number, value: object | symbol, trail: Trail][] = [];
  private count = 0;

  slot(value: unknown, trail: Trail): Slot {
    if (!isObject(value) && typeof value !== 'symbol') return value as Primitive;
    if (!this.slots.has(value)) {
      this.queue.push([this.count, value, trail]);
      this.slots.set(value, [this.count++]);
    }
    return this.slots.get(value);
  }

  add(part: Packed, { variable }: Trail): Slot {
    this.parts[this.count] = { ...part, variable };
    return [this.count++];
  }

  properties(holder: object, keys: readonly PropertyKey[], trail: Trail): Property[] {
    return keys.map((name) => {
      const { value, get, set, enumerable = false } = Object.getOwnPropertyDescriptor(holder, name) ?? {};
      const key = this.slot(name, trail);
      const slot = (member: unknown): Slot =>
        this.slot(member, isObject(member) ? follow(trail, `.${String(name)}`) : trail);
      // An error's stack is behind a native accessor.
      if (name === 'stack' && types.isNativeError(holder)) return { key, enumerable, value: slot(holder.stack) };
      if (get || set) return { key, enumerable, accessor: { get: slot(get), set: slot(set) } };
      return { key, enumerable, value: slot(value) };
    });
  }

  drain(): void {
    for (const [position, value, trail] of this.queue) {
      this.parts[position] = Object.assign(this.pack(value, trail), { variable: trail.variable });
    }
  }

  private pack(value: object | symbol, trail: Trail): Packed {
    if (typeof value === 'symbol') return packSymbol(value);
    const address = addressOf(value);
    if (address) return { kind: 'library', ...address };
    return typeof value === 'function'
      ? packFunction(this, value as AnyFunction, trail)
      : packObject(this, value, trail);
  }
}

/**
 * Copies values, with the variables, functions and imports that their code refers to, as they are now.
 * Throws a `TsmrError` that names the variable when something cannot travel or is assigned to.
 */
export function capture(values: Record<string, unknown>): Shipment {
  refreshLibraries();
  const packer = new QueuedPacker();
  const roots = Object.entries(values).map(([variable, value]): [string, Slot] => [
    variable,
    packer.slot(value, { variable, members: '', user: null }),
  ]);
  packer.drain();
  const imports = new Set<string>();
  for (const part of packer.parts) {
    if (part.kind === 'library' && part.module && !isBuiltin(part.module)) imports.add(part.module);
  }
  return { roots: Object.fromEntries(roots), parts: packer.parts, imports: [...imports] };
}
