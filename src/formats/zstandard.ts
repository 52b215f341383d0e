const library = (): typeof import('@bokuweb/zstd-wasm') => require('@bokuweb/zstd-wasm');

let loading: Promise<void> | undefined;

/** Must have finished before `unpackZstandard`, which runs when a column is touched and so cannot wait. */
export function loadZstandard(): Promise<void> {
  loading ??= library().init();
  return loading;
}

export function unpackZstandard(bytes: Uint8Array, length: number): Uint8Array {
  return library().decompress(bytes, { defaultHeapSize: length });
}
