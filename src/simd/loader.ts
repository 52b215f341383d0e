import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const PAGE_BYTES = 65_536;

export interface KernelMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

// Node's type declarations leave WebAssembly to the DOM library, which would bring browser globals with it.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

/** The constants and variables that kernels export. */
export type Exported<Name extends string> = Readonly<Record<Name, { readonly value: number }>>;

/** An instance never gives memory back, so a larger one is kept only until the garbage collector comes. */
export const MOST_KEPT_BYTES = 2 ** 25;

const compiled = new Map<string, object>();
const reusable = new Map<string, { deref(): object | undefined }>();

/** A new instance, with memory of its own, of the kernels in `assembly/<name>/index.ts`. */
export function instantiate<Kernels>(name: string): Kernels & { memory: KernelMemory } {
  const module = compiled.getOrInsertComputed(
    name,
    () => new WebAssembly.Module(readFileSync(join(__dirname, `${name}.wasm`))),
  );
  return new WebAssembly.Instance(module).exports as Kernels & { memory: KernelMemory };
}

/** Grows the memory to at least `bytes`. Growing detaches every view of the old buffer. */
export function reserve(memory: KernelMemory, bytes: number): void {
  const lacking = bytes - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
}

/** Calls `use` with an instance that later calls may get again, with its memory as it was left. */
export function withKernels<Kernels, Result>(
  name: string,
  use: (kernels: Kernels & { memory: KernelMemory }) => Result,
): Result {
  const kernels = (reusable.get(name)?.deref() ?? instantiate(name)) as Kernels & { memory: KernelMemory };
  try {
    return use(kernels);
  } finally {
    const isSmall = kernels.memory.buffer.byteLength <= MOST_KEPT_BYTES;
    reusable.set(name, isSmall ? { deref: () => kernels } : new WeakRef(kernels));
  }
}

/** Reused kernels with at least `bytes` of memory from `heapStart()` on. */
export function kernelsWith<Kernels extends { heapStart(): number }>(
  name: string,
  bytes: number,
): Kernels & { memory: KernelMemory } {
  return withKernels(name, (kernels: Kernels & { memory: KernelMemory }) => {
    reserve(kernels.memory, kernels.heapStart() + bytes);
    return kernels;
  });
}
