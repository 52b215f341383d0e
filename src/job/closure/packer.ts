import type { Trail } from './refusals';
import type { Body, Part, Property, Slot } from './shipment';

export type Packed = Body & Pick<Part, 'prototype' | 'properties'>;

/** Collects the parts of one shipment. */
export interface Packer {
  /** The slot of a value, which is packed once however often it is met. */
  slot(value: unknown, trail: Trail): Slot;
  /** The slot of a part that stands for no single value of the sender. */
  add(part: Packed, trail: Trail): Slot;
  properties(holder: object, keys: readonly PropertyKey[], trail: Trail): Property[];
  /** The script of the first function that was copied: certainly the user's. */
  userScript?: string;
}
