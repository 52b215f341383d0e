import type { Shipment } from './closure/shipment';

/** A value that can travel to a task, although it may hold users' functions, as a custom format does. */
export type Packed<Value> = { readonly plain: Value } | { readonly shipment: Shipment };

export function holdsFunction(options: object): boolean {
  return Object.values(options).some((value) => typeof value === 'function');
}

export function captureValues(values: Record<string, unknown>): Shipment {
  // The parser and the inspector take longer to load than a small job takes to run.
  const { capture } = require('./closure/capture') as typeof import('./closure/capture');
  return capture(values);
}

export function pack<Value>(value: Value, hasFunctions: boolean): Packed<Value> {
  return hasFunctions ? { shipment: captureValues({ format: value }) } : { plain: value };
}

export async function unpack<Value>(packed: Packed<Value>): Promise<Value> {
  if ('plain' in packed) return packed.plain;
  const { restore } = require('./closure/restore') as typeof import('./closure/restore');
  return (await restore(packed.shipment)).format as Value;
}
