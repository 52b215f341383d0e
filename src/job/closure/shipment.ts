export type Primitive = string | number | bigint | boolean | null | undefined;

/** A primitive, or the position of a part in the shipment. Positions keep shared and circular references intact. */
export type Slot = Primitive | readonly [position: number];

export interface Property {
  readonly key: Slot;
  readonly enumerable: boolean;
  readonly value?: Slot;
  readonly accessor?: { readonly get: Slot; readonly set: Slot };
}

/** Stands for the base class in the source of a class. One letter wide, so that no column moves. */
export const BASE_CLASS = 'ǂ';

/** Stands for `import` in `import(specifier)`, which has to resolve from the user's file. It is just as wide. */
export const DYNAMIC_IMPORT = 'ǂmport';

/** Where a function was written, counted from 0. */
export interface Place {
  readonly script: string;
  readonly line: number;
  readonly column: number;
}

/** The file name that stack frames of shipped code carry, followed by the id of their script in the sender. */
export const SCRIPT_PREFIX = 'tsmr-script-';

export type FunctionForm = 'function' | 'method' | 'class';

export interface Variable {
  readonly name: string;
  readonly value: Slot;
}

export interface FunctionBody {
  readonly kind: 'function';
  readonly form: FunctionForm;
  readonly source: string;
  readonly place: Place;
  readonly variables: readonly Variable[];
  readonly base: Slot;
  /** The members of a class's prototype that its source does not give. */
  readonly added: readonly Property[];
}

/** Where a task finds its own copy of a value: `keys` lead to it from a module, or from the global object. */
export interface Address {
  readonly module: string | null;
  readonly keys: readonly string[];
}

export type Body =
  | FunctionBody
  | { readonly kind: 'bound'; readonly target: Slot; readonly args: readonly Slot[] }
  | { readonly kind: 'require'; readonly modules: readonly (readonly [string, Slot])[] }
  | { readonly kind: 'import'; readonly from: string }
  | ({ readonly kind: 'library' } & Address)
  | { readonly kind: 'prototype'; readonly of: Slot }
  | { readonly kind: 'symbol'; readonly description: string | undefined; readonly registered: boolean }
  | { readonly kind: 'portable'; readonly data: Slot }
  | { readonly kind: 'temporal'; readonly type: string; readonly text: string }
  | { readonly kind: 'copy'; readonly value: object }
  | { readonly kind: 'array' | 'map' | 'set'; readonly items: readonly Slot[] }
  | { readonly kind: 'record'; readonly keys: readonly string[]; readonly items: readonly Slot[] }
  | { readonly kind: 'object' };

export type Part = Body & {
  /** The user's variable through which the part was first reached. */
  readonly variable: string;
  readonly prototype?: Slot;
  readonly properties?: readonly Property[];
};

/** Values and everything they refer to, as data that structured cloning can copy. */
export interface Shipment {
  readonly roots: Readonly<Record<string, Slot>>;
  readonly parts: readonly Part[];
  /** The files that `restore` loads by path. */
  readonly imports: readonly string[];
}
