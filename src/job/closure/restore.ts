import { Script } from 'node:vm';
import { TsmrError } from '../../common/errors';
import { fromPortable, type Portable } from '../../frame/portable';
import { importerFrom, loadModule } from './modules';
import {
  BASE_CLASS,
  type FunctionBody,
  type Part,
  type Property,
  SCRIPT_PREFIX,
  type Shipment,
  type Slot,
} from './shipment';
import { watch } from './unchanged';

interface Compiled {
  bind(values: unknown[]): void;
  define(base: unknown): object;
}

/** The code keeps the line and column that it has in the sender, so that a stack can be traced back. */
function compile({ form, source, place, variables }: FunctionBody): Compiled {
  const names = variables.map(({ name }) => name).join();
  const [open, close] = form === 'method' ? ['({', '})'] : ['(', ')'];
  const declare = names && `let ${names};`;
  const head = `'use strict';{${declare}({bind(){[${names}]=arguments[0]},define:${BASE_CLASS}=>${open}`;
  return new Script(`${head}${source}${close}})}`, {
    filename: SCRIPT_PREFIX + place.script,
    lineOffset: place.line,
    columnOffset: place.column - head.length,
  }).runInThisContext();
}

function onlyMethod(holder: object): object {
  const property = Object.getOwnPropertyDescriptor(holder, Reflect.ownKeys(holder)[0]) as PropertyDescriptor;
  return property.value ?? property.get ?? property.set;
}

function tableRequire(modules: ReadonlyMap<string, unknown>): (id: string) => unknown {
  return (id) => {
    if (modules.has(id)) return modules.get(id);
    throw new TsmrError('CANNOT_SHIP', `A task cannot load '${id}' by a computed name. Write require('${id}').`);
  };
}

/** Makes each part empty first and fills it later, so that parts can refer to each other in circles. */
class Unpacker {
  readonly values: unknown[] = [];
  private readonly unfilled: (() => void)[] = [];

  constructor(private readonly parts: readonly Part[]) {}

  readonly value = (slot: Slot): unknown => {
    if (typeof slot !== 'object' || slot === null) return slot;
    const [position] = slot;
    if (this.values[position] === undefined) {
      const part = this.parts[position];
      const value = this.create(part);
      this.values[position] = value;
      this.unfilled.push(() => this.fill(value as object, part));
    }
    return this.values[position];
  };

  finish(): void {
    for (let fill = this.unfilled.pop(); fill; fill = this.unfilled.pop()) fill();
  }

  private create(part: Part): unknown {
    switch (part.kind) {
      case 'function':
        return this.createFunction(part);
      case 'bound':
        return Reflect.apply(Function.prototype.bind, this.value(part.target), part.args.map(this.value));
      case 'require':
        return tableRequire(new Map(part.modules.map(([id, slot]) => [id, this.value(slot)])));
      case 'import':
        return importerFrom(part.from);
      case 'library':
        return part.keys.reduce(
          (holder, key) => Reflect.get(holder, key),
          part.module ? loadModule(part.module) : global,
        );
      case 'prototype':
        return (this.value(part.of) as { prototype: object }).prototype;
      case 'symbol':
        return part.registered ? Symbol.for(part.description as string) : Symbol(part.description);
      case 'portable':
        return fromPortable(this.whole(part.data) as Portable);
      case 'temporal':
        return Reflect.get(Temporal, part.type).from(part.text);
      case 'copy':
        return part.value;
      case 'array':
        return [];
      case 'map':
        return new Map();
      case 'set':
        return new Set();
      case 'record':
      case 'object':
        return {};
    }
  }

  private createFunction(part: FunctionBody): object {
    const { bind, define } = compile(part);
    this.unfilled.push(() => bind(part.variables.map(({ value }) => this.value(value))));
    const defined = define(this.value(part.base));
    return part.form === 'method' ? onlyMethod(defined) : defined;
  }

  /** A value that is needed complete at once. */
  private whole(slot: Slot): unknown {
    const waiting = this.unfilled.splice(0);
    const value = this.value(slot);
    this.finish();
    for (const fill of waiting) this.unfilled.push(fill);
    return value;
  }

  private fill(target: object, part: Part): void {
    if (part.kind === 'array') {
      for (const item of part.items) (target as unknown[]).push(this.value(item));
    } else if (part.kind === 'record') {
      for (const [at, key] of part.keys.entries())
        (target as Record<string, unknown>)[key] = this.value(part.items[at]);
    } else if (part.kind === 'set') {
      for (const item of part.items) (target as Set<unknown>).add(this.value(item));
    } else if (part.kind === 'map') {
      const size = part.items.length / 2;
      for (let i = 0; i < size; i++) {
        (target as Map<unknown, unknown>).set(this.value(part.items[i]), this.value(part.items[size + i]));
      }
    } else if (part.kind === 'function' && part.added.length > 0) {
      this.define((target as { prototype: object }).prototype, part.added);
    }
    this.define(target, part.properties ?? []);
    if (part.prototype !== undefined) Object.setPrototypeOf(target, this.value(part.prototype) as object);
  }

  private define(target: object, properties: readonly Property[]): void {
    for (const { key, enumerable, value, accessor } of properties) {
      const content = accessor
        ? { get: this.value(accessor.get) as () => unknown, set: this.value(accessor.set) as () => void }
        : { value: this.value(value), writable: true };
      // The `prototype` of a function can be set, but never made configurable.
      const configurable = key !== 'prototype';
      Object.defineProperty(target, this.value(key) as PropertyKey, { ...content, enumerable, configurable });
    }
  }
}

/** The values that `capture` was given, working as they did there. Call `checkUnchanged` on them after each task. */
export async function restore({ roots, parts }: Shipment): Promise<Record<string, unknown>> {
  const unpacker = new Unpacker(parts);
  const restored = Object.fromEntries(Object.entries(roots).map(([name, slot]) => [name, unpacker.value(slot)]));
  unpacker.finish();
  watch(restored, parts, unpacker.values);
  return restored;
}
