import { randomUUID } from 'node:crypto';
import { types } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { badOption } from '../common/options';
import type { Cell } from '../frame/column';
import type { Frame } from '../frame/frame';
import type { KeyVal } from '../frame/keyval';
import type { Shipment } from '../job/closure/shipment';
import type { Program } from '../job/logic';
import { captureValues } from '../job/packed';

/**
 * The values that a map or reduce receives: a `Frame` or an array, which only the data decides. It has the methods
 * of both, so that neither needs a cast; annotate the parameter, as in `(key, log: Frame)`, to have just one's.
 */
export type Values = {
  filter(keep: (item: Cell, index: number) => unknown): Values;
  slice(start?: number, end?: number): Values;
} & Frame &
  Cell[];

/**
 * Called with a chunk of the input, whose `keys` are `null` when it has none. It returns a `keyval`, `null` for
 * nothing, or bare values; it may be async, or a generator of `[key, value]` pairs.
 */
export type MapFunction<In = Values> = (keys: Cell, values: In) => unknown;

/** Called once per key, with all its values in input order. It returns what a map does. */
export type ReduceFunction<In = Values> = (key: Cell, values: In) => unknown;

/** Users' functions on their way to the tasks of one job. */
export interface UserFunctions {
  readonly id: string;
  /** As bytes when large: it goes with every task, and cloning a large lookup table each time is slow. */
  readonly shipment: Shipment | Uint8Array | null;
}

const MANY_PARTS = 1000;

type Callable = (...args: unknown[]) => unknown;

function asBytes(shipment: Shipment): Shipment | Uint8Array {
  const sharesMemory = ({ kind, value }: { kind: string; value?: unknown }): boolean =>
    kind === 'copy' && types.isSharedArrayBuffer(ArrayBuffer.isView(value) ? value.buffer : value);
  return shipment.parts.length < MANY_PARTS || shipment.parts.some(sharesMemory) ? shipment : serialize(shipment);
}

/** A program that calls these functions, with their variables as they are now. */
export function userProgram<Extra extends object>(
  module: string,
  name: string,
  functions: Record<string, unknown>,
  extra: Extra,
): Program<UserFunctions & Extra> {
  const given = Object.entries(functions).filter(([, value]) => value !== null && value !== undefined);
  for (const [role, value] of given)
    if (typeof value !== 'function') throw badOption(role, value, 'a function or null');
  const shipment = given.length > 0 ? captureValues(Object.fromEntries(given)) : null;
  const args = { id: randomUUID(), shipment: shipment && asBytes(shipment), ...extra };
  return { module, name, args, imports: shipment?.imports, runsUserCode: shipment !== null };
}

// A worker runs many tasks of a job in a row, and the functions stay compiled and warm between them.
let latest: { id: string; functions: Record<string, unknown> } | undefined;

/** The functions in a task, and the check that they have changed none of their captured variables. */
export async function restoreFunctions({ id, shipment }: UserFunctions): Promise<{
  functions: Partial<Record<string, Callable>>;
  verify(): void;
}> {
  if (!shipment) return { functions: {}, verify: () => undefined };
  const { restore } = require('../job/closure/restore') as typeof import('../job/closure/restore');
  const { checkUnchanged } = require('../job/closure/unchanged') as typeof import('../job/closure/unchanged');
  if (latest?.id !== id)
    latest = { id, functions: await restore(ArrayBuffer.isView(shipment) ? deserialize(shipment) : shipment) };
  const { functions } = latest;
  return { functions: functions as Record<string, Callable>, verify: () => checkUnchanged(functions) };
}

export function callMap(map: Callable, chunk: KeyVal): unknown {
  return map(chunk.keys, chunk.values);
}
